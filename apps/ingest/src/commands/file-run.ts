// What the commands that run files through the pipeline share.
import { readOptions, readTicks } from '@driftline/files';
import { drive, type PipelineConfig, PipelineState } from '@driftline/pipeline';
import { option, type OptionsOut, type Reject, type TickBatch } from '@driftline/schema';
import { basename } from 'node:path';
import { type OperatorFunction, pipe, tap } from 'rxjs';
import * as z from 'zod';
import { warnOfUnusedEvents } from '../cli/event-files.ts';
import type { Command } from '../command.ts';
import { checkDestination } from '../output/destination.ts';
import { outputOptions } from '../output/estimate-writer.ts';
import { Progress } from '../output/progress.ts';
import { RejectLog, rejectOptions } from '../output/reject-log.ts';

export const FILES: Command['argument'] = [
  '<file...>',
  'tables of rates or NDJSON ticks, merged by time; - is standard input',
];

export const fileRunOptions = {
  ...readOptions,
  ...outputOptions,
  ...rejectOptions,
  report: option(z.string().min(1).optional(), {
    value: 'FILE',
    help: 'also write the charts as one HTML file',
  }),
};
type Options = OptionsOut<typeof fileRunOptions>;

export function checkDestinations(paths: string[], options: Options): void {
  for (const flag of ['rejects', 'report'] as const) checkDestination(`--${flag}`, options[flag], paths);
}

export function titleOf(paths: string[]): string {
  return paths.map((path) => basename(path)).join(', ');
}

/**
 * Reads files through an operator into `sink`, which clears the progress line before it writes. Ends with the count of
 * what was read and rejected, and gives the symbols in the files' own order.
 */
export async function runFiles<Batch extends { rejects: Reject[] }>(
  paths: string[],
  options: Options,
  config: PipelineConfig,
  operator: (state: PipelineState) => OperatorFunction<TickBatch, Batch>,
  sink: (batch: Batch, progress: Progress) => void | Promise<void>,
): Promise<string[]> {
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

  await drive(source, pipe(counted, operator(state)), (batch) => {
    rejectLog.add(batch.rejects);
    return sink(batch, progress);
  });

  progress.clear();
  warnOfUnusedEvents(config, state.symbols());
  console.error(rejectLog.summary(read));
  return state.symbols();
}
