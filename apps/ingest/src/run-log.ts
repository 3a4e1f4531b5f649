import { basename } from 'node:path';
import type { ConfigOptions, RunRecord } from '@driftline/client';
import { readOptions } from '@driftline/files';
import { type PipelineConfig, pipelineOptions } from '@driftline/pipeline';
import { ROLLING_WINDOW } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { formatTime, type TickBatch } from '@driftline/schema';
// eslint-disable-next-line @nx/enforce-module-boundaries -- the version has one home
import { version } from '../../../package.json' with { type: 'json' };
import { type Given, layered, pick } from './cli/option-sources.ts';
import type { RejectLog } from './output/reject-log.ts';

const ESTIMATING = [...Object.keys(pipelineOptions), 'symbols', 'baskets'];
/** The options that a record may show. Others say nothing of the figures, and may hold keys. */
const RECORDED = [
  ...Object.keys(readOptions),
  'map',
  'timeUnit',
  'seed',
  'warmUp',
  'scoreFrom',
  ...ESTIMATING,
];
/** These choose which estimates are made, and change none. */
const SELECTING = ['symbols', 'basket', 'baskets', 'every', 'emitFrom', 'maxSymbols', 'retireAfter'];

export const fileSources = (paths: string[]): RunRecord['sources'] =>
  paths.map((path) => ({ kind: 'file', name: path === '-' ? 'standard input' : basename(path) }));

/** The record of a run that reads no ticks, or none yet. */
export function runRecord(command: string, sources: RunRecord['sources'], given: Given = {}): RunRecord {
  const options = pick(given, RECORDED);
  return { version, command, sources, options, dates: null, rows: null };
}

/** Counts what a run reads, for its closing line and its record. */
export class RunLog {
  /** Ticks, and inputs that were rejected before they became ticks. */
  read = 0;
  #first = Infinity;
  #last = -Infinity;

  constructor(
    private readonly about: RunRecord,
    private readonly rejects: RejectLog,
  ) {}

  count({ ticks, rejects }: TickBatch): void {
    this.read += ticks.length + rejects.length;
    for (const { time } of ticks) {
      if (time < this.#first) this.#first = time;
      if (time > this.#last) this.#last = time;
    }
  }

  record(): RunRecord {
    const { read } = this;
    const { total: rejected, reasons } = this.rejects;
    return {
      ...this.about,
      dates: this.#first > this.#last ? null : { from: formatTime(this.#first), to: formatTime(this.#last) },
      rows: { read, used: read - rejected, rejected, reasons },
    };
  }
}

/** Of the options `given`, those behind an estimate's `config`. */
export function configOptions(config: PipelineConfig, given: Given, estimate: Estimate): ConfigOptions {
  const own = (given.symbols as Record<string, Given | undefined> | undefined)?.[estimate.symbol] ?? {};
  const shaping = ESTIMATING.filter((name) => !SELECTING.includes(name));
  const options = pick(layered(given, own), shaping);
  const { settings, plan } = config.forSymbol(estimate.symbol);
  const { window, basket } = settings;
  // The default window depends on `every`, so it is spelt out.
  if (options.halfLife === undefined) options.window ??= window === 'all' ? window : ROLLING_WINDOW;
  // Symbols of different units share a `config`, unless they are priced.
  if (!('unit' in plan.shaping)) delete options.unit;
  // These go with every record on Kafka, so a calendar is named and not listed.
  if (Array.isArray(options.events)) options.events = `${options.events.length} events in the config file`;
  if (basket) {
    const weights = basket.members.map((member, at) => [member, basket.weights[at]] as const);
    options.baskets = { [estimate.symbol]: Object.fromEntries(weights) };
  }
  return { config: estimate.config, version, options };
}
