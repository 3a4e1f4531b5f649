import { estimate, resolvePipeline } from '@driftline/pipeline';
import { defineCommand } from '../command.ts';
import { httpOptions } from '../http/options.ts';
import { estimateWriter } from '../output/estimate-writer.ts';
import { checkDestinations, fileRunOptions, FILES, runFiles, titleOf } from './file-run.ts';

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

  async run({ args: paths, options, pipeline, eventFiles }) {
    const config = resolvePipeline(pipeline);
    checkDestinations([...paths, ...eventFiles], options);
    const title = titleOf(paths);
    const report = options.report ? (await import('../http/report.ts')).collectReport({ title }) : undefined;
    const server =
      options.port === undefined
        ? undefined
        : await (await import('../http/estimate-server.ts')).serveEstimates(options, { title });

    const write = estimateWriter(options.format, config);
    await runFiles(paths, options, config, estimate, ({ estimates }, progress) => {
      if (estimates.length === 0) return undefined;
      progress.clear();
      report?.add(estimates);
      server?.publish(estimates);
      return write(estimates);
    });
    if (options.report) await report?.write(options.report);
    if (server) console.error(`Serving the estimates at ${server.url} until you press Ctrl-C.`);
  },
});
