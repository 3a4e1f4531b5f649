import { dot, invert, solve } from '@driftline/numerics';
import type { Points } from './log-bins.ts';
import { type Component, differentiate, evaluate, type Evaluation, maximise, moved } from './likelihood.ts';

/** Where a climb ended. */
export interface Summit extends Evaluation {
  iterations: number;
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
export const ROUGH = 0.05;
export const FINE = 1e-6;

const MOST_ITERATIONS = 300;
const LEAST_DAMPING = 1e-7;
/** The longest step in any coordinate: beyond it the quadratic says little. */
const REACH = 1.5;

/**
 * Climbs to a maximum of a normal mixture's likelihood. EM alone takes thousands of steps where components overlap,
 * so each step solves `(observed + damping · complete information) · step = score`: Newton's step when undamped,
 * and EM's direction when heavily so. One that would lower the likelihood is replaced by EM's own.
 * Null if a component collapses.
 */
export function climb(points: Points, from: Evaluation, tolerance: number): Summit | null {
  let here = from;
  let damping = tolerance === FINE ? LEAST_DAMPING : 0.02;
  for (let iterations = 0; iterations < MOST_ITERATIONS; iterations++) {
    const plain = maximise(here);
    if (!plain) return null;
    const { score, information, complete } = differentiate(here);
    // EM mends a badly wrong weight or scale in one step, where Newton's would take several.
    if (score.every((slope, index) => Math.abs(slope) < 0.3 * complete[index])) {
      let step: number[] | null;
      while (!(step = solve(damped(information, complete, damping), score)) && damping < 1e3) {
        damping = Math.max(4 * damping, 0.005);
      }
      if (step) {
        const distance = dot(score, step);
        if (distance < tolerance) {
          // This near, the last step squares the error, and the sums are too little changed to take again.
          const components =
            tolerance === FINE && step.every((length) => Math.abs(length) < 0.01)
              ? moved(here, step)
              : here.components;
          return { ...here, components, iterations, converged: true };
        }
        const shortening = Math.max(1, ...step.map((length) => Math.abs(length) / REACH));
        const shortened = step.map((length) => length / shortening);
        const there = evaluate(points, moved(here, shortened), here.width);
        if (there.logLikelihood >= here.logLikelihood - 1e-13 * Math.abs(here.logLikelihood)) {
          here = there;
          damping = Math.max(damping / 8, LEAST_DAMPING);
          continue;
        }
      }
      damping = Math.min(Math.max(8 * damping, 0.005), 1);
    }
    here = evaluate(points, plain, here.width);
  }
  return { ...here, iterations: MOST_ITERATIONS, converged: false };
}

function damped(information: number[][], complete: number[], damping: number): number[][] {
  return information.map((row, index) => row.with(index, row[index] + damping * complete[index]));
}

/** The highest of the rough summits that `starts` lead to. Null if every climb collapses. */
export function bestSummit(points: Points, starts: Component[][], width: 2 | 3): Summit | null {
  let best: Summit | null = null;
  for (const start of starts) {
    const summit = climb(points, evaluate(points, start, width), ROUGH);
    if (summit && summit.logLikelihood > (best?.logLikelihood ?? -Infinity) + ROUGH) best = summit;
  }
  return best;
}

/** A summit's components with standard errors from the observed information. */
export function withErrors(summit: Evaluation): FittedComponent[] {
  const { width, count } = summit;
  const covariance = invert(differentiate(summit).information);
  // Free weights also carry the variance, 1/n, of their sum, which the real ones do not have.
  const error = (at: number, scale: number, less = 0): number | null =>
    covariance && scale * Math.sqrt(Math.max(covariance[at][at] - less, 0));
  return summit.components.map(({ weight, mean, sd }, j) => ({
    weight,
    mean,
    sd,
    weightSe: summit.components.length === 1 ? 0 : error(j * width, weight, 1 / count),
    meanSe: width === 3 ? error(j * width + 2, sd) : null,
    sdSe: error(j * width + 1, sd),
  }));
}
