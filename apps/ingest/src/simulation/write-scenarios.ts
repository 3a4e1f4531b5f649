import { csvLines } from '@driftline/files';
import { type DrawPath, modelPaths, scenarioPaths } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { flagOf, formatTime, UsageError } from '@driftline/schema';
import type { SimulateOptions } from '../commands/simulate.ts';
import { RefusedSymbols } from '../output/refused-symbols.ts';
import { type Schedule, spacingOf, stepsPerYearOf, timesOf } from './feed.ts';
import { checkTime, plainModel, seedOf } from './plain-model.ts';
import { readEstimates } from './read-estimates.ts';
import { writeChunks } from './write-chunks.ts';

/** A path is held whole, with the text of its times. */
const MOST_STEPS = 1_000_000;

interface Source {
  symbol: string;
  schedule: Schedule;
  steps: number;
  draw: DrawPath;
}

function stepsOf({ steps }: SimulateOptions, stepsPerYear: number): number {
  return steps ?? Math.min(Math.ceil(stepsPerYear - 0.01), 365);
}

function refuseUnused(options: SimulateOptions): void {
  const refuse = (names: (keyof SimulateOptions)[], why: string): void => {
    const name = names.find((each) => options[each]);
    if (name) throw new UsageError(`${flagOf(name)} ${why}`);
  };
  if ((options.steps ?? 0) > MOST_STEPS)
    throw new UsageError(`--steps: a scenario has at most ${MOST_STEPS}`);
  refuse(['noise', 'jumps', 'gaps'], 'is for ticks, not for scenarios');
  if (!options.like) return;
  const { model = 'forecast' } = options;
  if (model === 'forecast' || model === 'curves') refuse(['params'], 'needs a --model with parameters');
  if (model === 'forecast') refuse(['step', 'tails'], 'needs a --model: the forecast has its own');
}

function plainSources(options: SimulateOptions): Source[] {
  const { symbols, schedule, path } = plainModel(options);
  const steps = stepsOf(options, path.stepsPerYear);
  return symbols.map((symbol, index) => ({
    symbol,
    schedule,
    steps,
    draw: modelPaths({ ...path, steps, seed: seedOf(options, index) }),
  }));
}

function sourceLike(estimate: Estimate, options: SimulateOptions, seed: number): Source {
  const { symbol, time, window } = estimate;
  const { model, start, shift, step, tails: degreesOfFreedom } = options;
  const stepsPerYear = step ? stepsPerYearOf(step) : window.stepsPerYear;
  const steps = stepsOf(options, stepsPerYear);
  const params = options.params ?? {};
  const schedule = {
    from: options.from?.first ?? Date.parse(time),
    ...(step ? { step } : spacingOf(stepsPerYear)),
  };
  const draw = scenarioPaths(estimate, {
    model,
    params,
    start,
    shift,
    degreesOfFreedom,
    stepsPerYear,
    steps,
    seed,
  });
  return { symbol, schedule, steps, draw };
}

/** The start, even if it is no trading day, and then the times of the steps. */
function timesFor({ schedule, steps }: Source): string[] {
  const times = [formatTime(schedule.from)];
  for (const time of timesOf(schedule)) {
    if (times.length > steps) break;
    if (checkTime(time) > schedule.from) times.push(formatTime(time));
  }
  return times;
}

function* scenarioLines(sources: Source[], { paths = 1000, format }: SimulateOptions): Generator<string> {
  const csv = format === 'csv';
  if (csv && sources.length > 0) yield 'symbol,path,step,time,rate\n';
  const end = csv ? '\n' : '}\n';
  for (const source of sources) {
    const { symbol, steps, draw } = source;
    const head = csv
      ? `${csvLines([[symbol]]).slice(0, -1)},`
      : `{"symbol":${JSON.stringify(symbol)},"path":`;
    const middles = timesFor(source).map((time, step) =>
      csv ? `,${step},${time},` : `,"step":${step},"time":"${time}","rate":`,
    );
    const rates = new Float64Array(steps + 1);
    for (let path = 1; path <= paths; path++) {
      draw(rates);
      for (let step = 0; step <= steps; step++) yield `${head}${path}${middles[step]}${rates[step]}${end}`;
    }
  }
}

/** Prints scenarios, path by path. Every symbol is checked before the first is printed. */
export async function writeScenarios(options: SimulateOptions): Promise<void> {
  refuseUnused(options);
  if (!options.like) return writeChunks(scenarioLines(plainSources(options), options));
  const estimates = await readEstimates(options.like, options.symbol);
  const refused = new RefusedSymbols();
  const sources = estimates.flatMap((estimate, index) => {
    try {
      return sourceLike(estimate, options, seedOf(options, index));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      refused.accepts(estimate.symbol, error.message);
      return [];
    }
  });
  refused.report();
  await writeChunks(scenarioLines(sources, options));
}
