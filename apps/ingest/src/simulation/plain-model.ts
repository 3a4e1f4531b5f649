import { DAY } from '@driftline/core';
import type { SimulationOptions } from '@driftline/rates';
import { UsageError } from '@driftline/schema';
import type { SimulateOptions } from '../commands/simulate.ts';
import { type Schedule, stepsPerYearOf } from './feed.ts';

/** Far enough apart that one run's second symbol is not the next seed's first. */
export function seedOf({ seed }: SimulateOptions, symbolIndex: number): number {
  return seed + symbolIndex * 1_000_003;
}

export function checkTime(time: number): number {
  if (!(time < Date.UTC(10_000, 0))) throw new UsageError('--steps runs past the year 9999');
  return time;
}

/** What the options ask for when there is no estimate to take it from. */
export function plainModel(options: SimulateOptions): {
  symbols: string[];
  schedule: Schedule;
  path: SimulationOptions & { stepsPerYear: number };
} {
  const { model, start, params, tails, symbol = ['SIM'], from, step = { milliseconds: DAY } } = options;
  if (model === 'forecast' || model === 'curves') throw new UsageError(`--model ${model} needs --like`);
  return {
    symbols: symbol,
    schedule: { from: from?.first ?? Date.UTC(2020, 0), step },
    path: {
      model,
      start,
      params,
      degreesOfFreedom: tails,
      stepsPerYear: stepsPerYearOf(step),
    },
  };
}
