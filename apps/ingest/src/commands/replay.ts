import { readOptions, readTicks } from '@driftline/files';
import { drive, estimate, PipelineState, resolvePipeline } from '@driftline/pipeline';
import { option, type TickBatch } from '@driftline/schema';
import { basename } from 'node:path';
import { pipe, tap } from 'rxjs';
import * as z from 'zod';
import { defineCommand } from '../command.ts';
import { httpOptions } from '../http/options.ts';
import { checkDestination } from '../output/destination.ts';
import { estimateWriter, outputOptions } from '../output/estimate-writer.ts';
import { Progress } from '../output/progress.ts';
import { RejectLog, rejectOptions } from '../output/reject-log.ts';

export const replay = defineCommand({
  name: 'replay',
  summary: 'run history through the pipeline',
  argument: ['<file...>', 'tables of rates or NDJSON ticks, merged by time; - is standard input'],
  options: {
    ...readOptions,
    ...outputOptions,
    ...rejectOptions,
    report: option(z.string().min(1).optional(), {
      value: 'FILE',
      help: 'also write the charts as one HTML file',
    }),
    ...httpOptions,
  },
  estimates: true,
  examples: [
    'driftline replay DTB3.csv --unit percent',
    'driftline replay DTB3.csv --window 5y --every 1mo --format csv > rolling.csv',
    'driftline replay yields.csv --column "10 Yr" --every 1w --report report.html',
  ],

  async run({ args: paths, options, pipeline }) {
    const config = resolvePipeline(pipeline);
    for (const flag of ['rejects', 'report'] as const) checkDestination(`--${flag}`, options[flag], paths);
    const title = paths.map((path) => basename(path)).join(', ');
    const report = options.report ? (await import('../http/report.ts')).collectReport({ title }) : undefined;
    const server =
      options.port === undefined
        ? undefined
        : await (await import('../http/estimate-server.ts')).serveEstimates(options, { title });

    const write = estimateWriter(options.format, config);
    const rejectLog = new RejectLog(options.rejects);
    const progress = new Progress();
    const state = new PipelineState(config);
    let read = 0;
    const source = readTicks(paths, options, {
      covariates: config.covariates,
      onSeries: (symbols) => state.expect(symbols),
      onProgress: (done, total) => progress.show(done, total, read),
      onUnderstood: (line) => (progress.clear(), console.error(line)),
    });
    const counted = tap(({ ticks, rejects }: TickBatch) => (read += ticks.length + rejects.length));

    await drive(source, pipe(counted, estimate(state)), ({ estimates, rejects }) => {
      rejectLog.add(rejects);
      if (estimates.length === 0) return undefined;
      progress.clear();
      report?.add(estimates);
      server?.publish(estimates);
      return write(estimates);
    });

    progress.clear();
    console.error(rejectLog.summary(read));
    if (options.report) await report?.write(options.report);
    if (server) console.error(`Serving the estimates at ${server.url} until you press Ctrl-C.`);
  },
});
