import { estimate } from '@driftline/pipeline';
import { defineCommand } from '../command.ts';
import { httpOptions } from '../http/options.ts';
import { estimateWriter } from '../output/estimate-writer.ts';
import { RefusedSymbols } from '../output/refused-symbols.ts';
import { FileRun, fileRunOptions, FILES } from './file-run.ts';

export const replay = defineCommand({
  name: 'replay',
  summary: 'run history through the pipeline',
  argument: FILES,
  options: {
    ...fileRunOptions,
    ...httpOptions,
  },
  estimates: true,
  examples: [
    'driftline replay DTB3.csv --unit percent',
    'driftline replay DTB3.csv --window 5y --every 1mo --format csv > rolling.csv',
    'driftline replay yields.csv --column "10 Yr" --every 1w --report report.html',
  ],

  async run(invocation) {
    const { options } = invocation;
    const run = new FileRun(invocation);
    const { config, title, labels } = run;
    const report = options.report
      ? (await import('../http/report.ts')).collectReport({ title, labels })
      : undefined;
    const server =
      options.port === undefined
        ? undefined
        : await (await import('../http/estimate-server.ts')).serveEstimates(options, { title, labels });

    const write = estimateWriter(options.format, config, labels);
    const refused = new RefusedSymbols();
    await run.through(estimate, (batch, progress) => {
      const estimates = batch.estimates.filter(
        ({ symbol, final, notes }) =>
          !final || refused.accepts(symbol, notes.find(({ code }) => code === 'wrong-unit')?.message),
      );
      if (estimates.length === 0) return undefined;
      progress.clear();
      report?.add(estimates);
      server?.publish(estimates);
      return write(estimates);
    });
    if (options.report) await report?.write(options.report);
    refused.report();
    if (server) console.error(`Serving the estimates at ${server.url} until you press Ctrl-C.`);
  },
});
