// What the commands that run files through the pipeline share.
import type { RunRecord } from '@driftline/client';
import { readOptions, readTicks } from '@driftline/files';
import {
  drive,
  estimate,
  type KnownSeries,
  type PipelineConfig,
  PipelineState,
  resolvePipeline,
  toObservations,
} from '@driftline/pipeline';
import { option, type OptionsOut, type Reject, type TickBatch } from '@driftline/schema';
import { setImmediate } from 'node:timers/promises';
import { type OperatorFunction, pipe, tap } from 'rxjs';
import * as z from 'zod';
import { warnOfUnusedEvents } from '../cli/event-files.ts';
import type { Command, Invocation } from '../command.ts';
import { checkReplacement, FileReplacement } from '../output/destination.ts';
import { Progress } from '../output/progress.ts';
import { rejectLines, RejectLog, rejectOptions } from '../output/reject-log.ts';
import { outliveReader } from '../output/standard-output.ts';
import { fileSources, RunLog, runRecord } from '../run-log.ts';
import { chooseRun } from '../threads/choose-run.ts';
import type { ShardedBatch, ShardOptions } from '../threads/sharded-run.ts';
import { findMembers } from './find-members.ts';
import { Rolls } from './rolls.ts';
import { totalSize } from './total-size.ts';

export const FILES: Command['argument'] = [
  '<file...>',
  'tables of rates or NDJSON ticks, merged by time; - is standard input',
];

export const fileRunOptions = {
  ...readOptions,
  ...rejectOptions,
  report: option(z.string().min(1).optional(), {
    value: 'FILE',
    help: 'also write the charts as one HTML file',
  }),
};
type Options = OptionsOut<typeof fileRunOptions>;

/** Takes a batch, and clears the progress line before it writes. */
type Sink<Batch> = (batch: Batch, progress: Progress) => void | Promise<void>;

/** The files, ready to be read once. */
interface Reading<Batch> {
  state: PipelineState;
  /** Runs their ticks through an operator. `tell` is given a line on each file that has been read. */
  feed: <Out>(
    operator: OperatorFunction<TickBatch, Out>,
    sink: (output: Out) => Promise<void>,
    tell: (line: string) => void,
  ) => Promise<void>;
  deliver: (batch: Batch) => Promise<void>;
  say: (line: string) => void;
}

/** A run of files through the pipeline. */
export class FileRun {
  readonly config: PipelineConfig;
  /** The files' descriptions of their symbols, each added before the symbol's first tick. */
  readonly labels = new Map<string, string>();
  /** Whether all times in the files are days apart. Settled by the first tick. */
  hasOnlyDates = true;
  readonly #paths: string[];
  readonly #options: Options;
  readonly #pipeline: Record<string, unknown>;
  readonly #about: RunRecord;
  #log?: RunLog;

  /** Checks the options and destinations. It reads the files only as far as it takes to find the baskets' members. */
  static async open(invocation: Invocation<typeof fileRunOptions>): Promise<FileRun> {
    return new FileRun(invocation, await findMembers(invocation));
  }

  private constructor(
    { name, args: paths, options, given, pipeline, eventFiles }: Invocation<typeof fileRunOptions>,
    series?: KnownSeries,
  ) {
    this.config = resolvePipeline(
      options.futures ? { ...pipeline, events: pipeline.events ?? [] } : pipeline,
      { series },
    );
    this.#about = runRecord(name, fileSources(paths), given);
    this.#paths = paths;
    this.#pipeline = pipeline;
    this.#options = options;
    for (const flag of ['rejects', 'report'] as const)
      checkReplacement(`--${flag}`, options[flag], [...paths, ...eventFiles]);
    if (options.report ?? options.rejects) outliveReader();
  }

  /** What has been read so far, and how. */
  record(): RunRecord {
    return this.#log?.record() ?? this.#about;
  }

  /** Reads the files through an operator into `sink`, and gives the symbols in the files' own order. */
  through<Batch extends { rejects: Reject[] }>(
    operator: (state: PipelineState) => OperatorFunction<TickBatch, Batch>,
    sink: Sink<Batch>,
  ): Promise<string[]> {
    return this.#read(sink, ({ state, feed, deliver, say }) => feed(operator(state), deliver, say));
  }

  /** The same through `estimate`, on up to so many `threads`. */
  async estimates(
    sharing: Pick<ShardOptions, 'threads' | 'lineFormat'>,
    sink: Sink<ShardedBatch>,
  ): Promise<string[]> {
    const { config } = this;
    const bytes = await totalSize(this.#paths);
    // A stream must not wait for a round to fill. A basket needs its members beside it, and rolls are learnt on the way.
    if (sharing.threads < 2 || bytes === undefined || config.baskets.size > 0 || this.#options.futures)
      return this.through(estimate, sink);
    return this.#read(sink, async ({ state, feed, deliver, say }) => {
      const run = chooseRun(bytes, { config, options: this.#pipeline, sink: deliver, ...sharing });
      const lines: string[] = [];
      try {
        await feed(
          toObservations(state),
          (batch) => run.push(batch),
          (line) => lines.push(line),
        ).finally(async () => {
          // What came before an error in the input is printed, as it is on one thread.
          await run.flush();
          lines.forEach(say);
        });
        const finals = new Map((await run.end()).map((final) => [final.symbol, final]));
        await deliver({
          estimates: state.symbols().flatMap((symbol) => finals.get(symbol) ?? []),
          rejects: [],
        });
      } finally {
        await run.close();
      }
    });
  }

  /** Ends with the count of what was read and rejected. */
  async #read<Batch extends { rejects: Reject[] }>(
    sink: Sink<Batch>,
    run: (reading: Reading<Batch>) => Promise<void>,
  ): Promise<string[]> {
    const { config } = this;
    const options = this.#options;
    // Standard input may never end, so its rejects are written as they come.
    const kept =
      options.rejects && !this.#paths.includes('-')
        ? new FileReplacement('--rejects', options.rejects)
        : undefined;
    const rejectLog = new RejectLog(kept ? undefined : options.rejects);
    const rolls = options.futures ? new Rolls(config) : undefined;
    const progress = new Progress();
    const state = new PipelineState(config);
    const log = (this.#log = new RunLog(this.#about, rejectLog));
    const source = (onUnderstood: (line: string) => void): AsyncIterable<TickBatch> => {
      const batches = readTicks(this.#paths, options, {
        covariates: config.covariates,
        onSeries: (symbols) => state.expect(symbols),
        onLabel: (symbol, label) => this.labels.set(symbol, label),
        onClockTimes: () => (this.hasOnlyDates = false),
        onRoll: (roll) => rolls?.expect(roll),
        onProgress: (done, total) => progress.show(done, total, log.read),
        onUnderstood,
      });
      return rolls?.follow(batches) ?? batches;
    };
    const counted = tap((batch: TickBatch) => log.count(batch));

    await run({
      state,
      feed: (operator, take, tell) => drive(source(tell), pipe(counted, operator), take),
      async deliver(batch) {
        rejectLog.add(batch.rejects);
        await kept?.write(rejectLines(batch.rejects));
        await sink(batch, progress);
        // One read can give many seconds of estimates. Ctrl-C and the server's requests must not wait for them all.
        await setImmediate();
      },
      say: (line) => (progress.clear(), console.error(line)),
    });
    await kept?.finish();

    progress.clear();
    warnOfUnusedEvents(config, state.symbols());
    console.error([rolls?.warning(), rejectLog.summary(log.read)].filter(Boolean).join('\n'));
    return state.symbols();
  }
}
