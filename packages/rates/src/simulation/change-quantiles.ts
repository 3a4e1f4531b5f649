import { normalQuantile } from '@driftline/core';
import { firstRoot } from '@driftline/numerics';
import { UsageError } from '@driftline/schema';
import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { interpolate } from '../pricing/short-rate.ts';
import type { Estimate } from '../record/estimate.ts';
import { DEFAULT_PROBABILITIES } from '../record/forecast-levels.ts';
import { SCALE_PER_SD, TREND_EXPONENT } from '../sections/forecast/long-horizon.ts';
import { LEAST_USUAL_LEVEL, LONGEST_YEARS, withPolicyCycle } from '../sections/forecast/policy-cycle.ts';

/** Quantiles of the change from the latest rate over some steps. */
export interface ChangeQuantiles {
  steps: number;
  probabilities: readonly number[];
  moves: number[];
}

/** Each horizon that is added beyond the estimate's own is this much longer than the last. */
const GROWTH = 1.25;

/** The quantiles of Student's t with 5 degrees of freedom: the forecast's prior for a standardised change. */
function student(probability: number): number {
  const tail = Math.min(probability, 1 - probability);
  const size = firstRoot((z) => tail - studentCdf(-z, 5), { from: 0, stride: 1, growth: 2, tolerance: 1e-9 });
  return Math.sign(probability - 0.5) * (size as number);
}

export function scoresOf(probabilities: readonly number[]): number[] {
  return probabilities.map((probability) => normalQuantile(probability));
}

function medianOf({ probabilities, moves }: ChangeQuantiles): number {
  return interpolate(scoresOf(probabilities), moves)?.(0) ?? 0;
}

/** Adds those of the default probabilities that lie further out than any given, with the prior's shape. */
function withTails(given: ChangeQuantiles): ChangeQuantiles {
  const { steps, probabilities, moves } = given;
  const median = medianOf(given);
  const last = probabilities.length - 1;
  const below = DEFAULT_PROBABILITIES.filter((each) => each < probabilities[0]);
  const above = DEFAULT_PROBABILITIES.filter((each) => each > probabilities[last]);
  const beyond = (end: number) => (probability: number) =>
    median + ((moves[end] - median) * student(probability)) / student(probabilities[end]);
  return {
    steps,
    probabilities: [...below, ...probabilities, ...above],
    moves: [...below.map(beyond(0)), ...moves, ...above.map(beyond(last))],
  };
}

/** The forecast's horizons, and those of `yields` that came from it. Without a forecast, one step at the window's vol. */
function givenBy({ forecast, yields, vol, level, window, notes }: Estimate): ChangeQuantiles[] {
  if (!forecast) {
    const why = notes.find(({ field }) => field === 'forecast')?.message;
    if (why || !vol?.value)
      throw new UsageError(`there is no forecast to draw from. ${why ?? 'Nor is there a vol.'}`);
    const scale = (SCALE_PER_SD * vol.value) / Math.sqrt(window.stepsPerYear);
    const moves = DEFAULT_PROBABILITIES.map((probability) => scale * student(probability));
    return [{ steps: 1, probabilities: DEFAULT_PROBABILITIES, moves }];
  }
  const { probabilities, horizons } = forecast;
  const far = (yields?.quantilesFrom === 'forecast' ? yields.quantiles : []).flatMap(
    ({ horizon, probability, rate }) => {
      const steps = horizon * window.stepsPerYear;
      const isNew = horizons.every((each) => Math.abs(each.steps - steps) >= 0.5);
      const showsBothSides = probability[0] < 0.5 && probability[probability.length - 1] > 0.5;
      return isNew && showsBothSides && rate.every((each) => each !== null)
        ? { steps, probabilities: probability, moves: rate.map((each) => each - level.last) }
        : [];
    },
  );
  return [...horizons.map(({ steps, moves }) => ({ steps, probabilities, moves })), ...far];
}

function areQuantiles({ steps, probabilities, moves }: ChangeQuantiles): boolean {
  const bounded = [0, ...probabilities, 1];
  return (
    steps > 0 &&
    moves.length > 1 &&
    moves.length === probabilities.length &&
    moves.every((move, at) => at === 0 || move >= moves[at - 1]) &&
    bounded.every((probability, at) => at === 0 || probability > bounded[at - 1])
  );
}

/** Carries quantiles on to more `steps` as the forecast's prior would: recent moves' share grows, and a cycle adds. */
function extended(from: ChangeQuantiles, steps: number, { level, unit, window }: Estimate): ChangeQuantiles {
  const standing = {
    level: Math.abs(level.last),
    usualLevel: Math.max(Math.abs(level.mean), unit ? LEAST_USUAL_LEVEL[unit] : 0),
  };
  const cycles = [from.steps, steps].map((each) =>
    withPolicyCycle({ centre: 0, down: 0, up: 0 }, standing, each / window.stepsPerYear),
  );
  const growth = (steps / from.steps) ** (1 + 2 * TREND_EXPONENT) - 1;
  const median = medianOf(from);
  const moves = from.probabilities.map((probability, at) => {
    const z = student(probability);
    const [before, after] = cycles.map(({ down, up }) => (z * (z < 0 ? down : up)) ** 2);
    const square = (from.moves[at] - median) ** 2;
    return median + Math.sign(z) * Math.sqrt(square + growth * Math.max(square - before, 0) + after - before);
  });
  return { steps, probabilities: from.probabilities, moves };
}

/** What an estimate forecasts, at ascending horizons that reach at least `steps`. */
export function changeQuantilesOf(estimate: Estimate, steps: number): ChangeQuantiles[] {
  const most = Math.floor(LONGEST_YEARS * estimate.window.stepsPerYear);
  if (steps > most)
    throw new UsageError(`the forecast reaches ${LONGEST_YEARS} years, which is ${most} steps`);
  const given = givenBy(estimate).sort((a, b) => a.steps - b.steps);
  if (given.length === 0 || !given.every(areQuantiles))
    throw new UsageError('the forecast does not hold ascending quantiles, one for each probability');
  const horizons = given.map(withTails);
  const longest = horizons[horizons.length - 1];
  for (let reached = longest.steps; reached < steps;) {
    reached = Math.min(Math.ceil(GROWTH * reached), steps);
    horizons.push(extended(longest, reached, estimate));
  }
  return horizons;
}
