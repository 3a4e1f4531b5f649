import { DAY, lengthOf, type Random, seededRandom, type Span, subtractSpan } from '@driftline/core';
import { createStepper, type SimulationOptions, type Stepper } from '@driftline/rates';
import type { Tick } from '@driftline/schema';

/** What makes a feed less clean than its model. */
export interface Flaws {
  /** Quotes land at random on the grid point below or above the rate. */
  noise?: number;
  /** Jumps a year, and their standard deviation. */
  jumps?: number;
  jumpSize?: number;
  /** The share of ticks that go missing. */
  gaps?: number;
}

export interface Schedule {
  from: number;
  step: Span;
  /** Whether daily ticks fall at weekends too. */
  weekends?: boolean;
}

/** The true steps in a year: daily ticks fall on weekdays, and faster ones run round the clock. */
export function stepsPerYearOf(step: Span): number {
  if ('months' in step) return 12 / step.months;
  const length = lengthOf(step);
  return length === DAY ? 252 : ((length % (7 * DAY) === 0 ? 364 : 365) * DAY) / length;
}

/** The spacing that gives about so many steps in a year. An estimate does not say when its market is open. */
export function spacingOf(stepsPerYear: number): Omit<Schedule, 'from'> {
  if (stepsPerYear > 200 && stepsPerYear <= 366)
    return { step: { milliseconds: DAY }, weekends: stepsPerYear > 300 };
  const months = Math.round(12 / stepsPerYear);
  if (Math.abs(months * stepsPerYear - 12) < 0.1) return { step: { months } };
  const days = stepsPerYear === 52 || stepsPerYear === 26 ? 364 : 365;
  return { step: { milliseconds: Math.max(Math.round((days * DAY) / stepsPerYear), 1) } };
}

/** Endless tick times. */
export function* timesOf({ from, step, weekends }: Schedule): Generator<number, never> {
  const weekdaysOnly = lengthOf(step) === DAY && !weekends;
  for (let index = 0; ; index++) {
    const time =
      'months' in step
        ? subtractSpan(from, { months: -index * step.months })
        : from + index * step.milliseconds;
    if (!weekdaysOnly || new Date(time).getUTCDay() % 6 !== 0) yield time;
  }
}

/** One symbol's simulated quotes. */
export class SimulatedSymbol {
  readonly symbol: string;
  readonly truth: Stepper;
  readonly #flaws: Flaws;
  readonly #jumpChance: number;
  /** Apart from the path's own draws, so that noise and gaps leave the path as it is. */
  readonly #random: Random;

  constructor(
    symbol: string,
    path: SimulationOptions & { seed: number; stepsPerYear: number },
    flaws: Flaws = {},
  ) {
    this.symbol = symbol;
    this.truth = createStepper(path);
    this.#flaws = flaws;
    this.#jumpChance = -Math.expm1(-(flaws.jumps ?? 0) / path.stepsPerYear);
    this.#random = seededRandom(~path.seed);
  }

  /** The tick at `time`, unless it goes missing. Each call moves the path on by one step. */
  tick(time: number): Tick | undefined {
    const { noise, jumpSize = 0, gaps } = this.#flaws;
    const { uniform, normal } = this.#random;
    let { rate } = this.truth;
    this.truth.next();
    if (this.#jumpChance && uniform() < this.#jumpChance) this.truth.rate += jumpSize * normal();
    if (noise)
      rate = Number((noise * (Math.floor(rate / noise) + (uniform() < 0.5 ? 0 : 1))).toPrecision(14));
    return gaps && uniform() < gaps ? undefined : { symbol: this.symbol, time, rate };
  }
}
