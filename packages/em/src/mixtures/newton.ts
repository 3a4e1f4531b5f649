import { isFailure } from '@driftline/core';
import { dot, invert, solve, zeros } from '@driftline/numerics';
import { type Component, eStep, type EStep, mStep } from './em-steps.ts';
import type { Points } from './log-bins.ts';

/** Where a search ended, with the E-step there. */
interface LocalMaximum {
  at: EStep;
  converged: boolean;
}

/** A fitted component. Its standard errors are null where the likelihood is flat. */
export interface FittedComponent extends Component {
  weightSe: number | null;
  /** Also null if means are held at zero. */
  meanSe: number | null;
  sdSe: number | null;
}

/** Squared distances from the maximum, in standard errors: enough to compare starts, and enough to publish. */
const ROUGH = 0.05;
const FINE = 1e-6;

export const MOST_ITERATIONS = 300;
const LEAST_DAMPING = 1e-7;
/** The longest step in any coordinate: beyond it the quadratic says little. */
const TRUST_RADIUS = 1.5;

/**
 * A local maximum of a normal mixture's likelihood. EM alone takes thousands of steps where components overlap,
 * so each step solves `(observed + damping · complete information) · step = score`: Newton's step when undamped,
 * and EM's direction when heavily so. One that would lower the likelihood is replaced by EM's own.
 * Null if a component collapses.
 */
export function localMaximum(points: Points, from: EStep, tolerance = FINE): LocalMaximum | null {
  let here = from;
  let damping = tolerance === FINE ? LEAST_DAMPING : 0.02;
  for (let iterations = 0; iterations < MOST_ITERATIONS; iterations++) {
    const plain = mStep(here);
    if (isFailure(plain)) return null;
    const { score, complete } = scoreOf(here);
    // EM mends a badly wrong weight or scale in one step, where Newton's would take several.
    if (score.every((slope, index) => Math.abs(slope) < 0.3 * complete[index])) {
      let step: number[] | null;
      while (!(step = solve(informationOf(here, complete, damping), score)) && damping < 1e3) {
        damping = Math.max(4 * damping, 0.005);
      }
      if (step) {
        const longest = step.reduce((most, length) => Math.max(most, Math.abs(length)), 0);
        if (dot(score, step) < tolerance) {
          // This near, the last step squares the error, and the sums are too little changed to take again.
          if (tolerance === FINE && longest < 0.01) here = { ...here, components: moved(here, step, 1) };
          return { at: here, converged: true };
        }
        const there = eStep(points, moved(here, step, Math.min(1, TRUST_RADIUS / longest)), here.width);
        if (there.logLikelihood >= here.logLikelihood - 1e-13 * Math.abs(here.logLikelihood)) {
          here = there;
          damping = Math.max(damping / 8, LEAST_DAMPING);
          continue;
        }
      }
      damping = Math.min(Math.max(8 * damping, 0.005), 1);
    }
    here = eStep(points, plain, here.width);
  }
  return { at: here, converged: false };
}

/** The highest of the rough maxima that `starts` lead to. Null if a component collapses from every one. */
export function bestOfStarts(points: Points, starts: Component[][], width: 2 | 3): EStep | null {
  let best: EStep | null = null;
  for (const start of starts) {
    const found = localMaximum(points, eStep(points, start, width), ROUGH)?.at;
    if (found && found.logLikelihood > (best?.logLikelihood ?? -Infinity) + ROUGH) best = found;
  }
  return best;
}

/** The components at a maximum, with standard errors from the observed information. */
export function withErrors(maximum: EStep): FittedComponent[] {
  const { components, width, count } = maximum;
  const covariance = invert(informationOf(maximum, scoreOf(maximum).complete, 0));
  // Free weights also carry the variance, 1/n, of their sum, which the real ones do not have.
  const error = (at: number, scale: number, less = 0): number | null =>
    covariance && scale * Math.sqrt(Math.max(covariance[at][at] - less, 0));
  return components.map(({ weight, mean, sd }, j) => ({
    weight,
    mean,
    sd,
    weightSe: components.length === 1 ? 0 : error(j * width, weight, 1 / count),
    meanSe: width === 3 ? error(j * width + 2, sd) : null,
    sdSe: error(j * width + 1, sd),
  }));
}

/**
 * The score, and the diagonal of what the information would be if every value's component were known. The weights π are
 * left free by differentiating ℓ − n·Σπ, whose maximum is ℓ's and has Σπ = 1.
 */
function scoreOf({ components, width, count, moments }: EStep): { score: number[]; complete: number[] } {
  const k = components.length;
  const score = zeros(k * width);
  const complete = zeros(k * width);
  for (let j = 0, at = 0; j < k; j++, at += width) {
    const expected = count * components[j].weight;
    score[at] = moments[j] - expected;
    complete[at] = Math.max(moments[j], expected);
    score[at + 1] = moments[2 * k + j] - moments[j];
    complete[at + 1] = 2 * Math.max(moments[j], moments[2 * k + j]);
    if (width === 3) [score[at + 2], complete[at + 2]] = [moments[k + j], moments[j]];
  }
  return { score, complete };
}

/** The lower triangle of the observed information, by Louis's formula, with `damping · complete` on its diagonal. */
function informationOf(sums: EStep, complete: number[], damping: number): number[][] {
  const { components, width, count, moments, products } = sums;
  const k = components.length;
  const information = complete.map(() => zeros(k * width));
  for (let row = 0, at = 0; row < k * width; row++) {
    for (let column = 0; column <= row; column++) information[row][column] = products[at++];
    information[row][row] += damping * complete[row];
  }
  for (let j = 0, at = 0; j < k; j++, at += width) {
    const m = (power: number): number => moments[power * k + j];
    information[at][at] -= m(0) - count * components[j].weight;
    information[at + 1][at] -= m(2) - m(0);
    information[at + 1][at + 1] -= m(4) - 4 * m(2) + m(0);
    if (width === 2) continue;
    information[at + 2][at] -= m(1);
    information[at + 2][at + 1] -= m(3) - 3 * m(1);
    information[at + 2][at + 2] -= m(2) - m(0);
  }
  return information;
}

/** The components after `share` of a step. */
function moved({ components, width }: EStep, step: number[], share: number): Component[] {
  const next = components.map(({ weight, mean, sd }, j) => ({
    weight: weight * Math.exp(share * step[j * width]),
    mean: width === 3 ? mean + sd * share * step[j * width + 2] : mean,
    sd: sd * Math.exp(share * step[j * width + 1]),
  }));
  const total = next.reduce((sum, { weight }) => sum + weight, 0);
  for (const component of next) component.weight /= total;
  return next;
}
