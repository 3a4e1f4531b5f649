import { sumOf } from '@driftline/numerics';
import { type Component, eStep } from './em-steps.ts';
import type { Points } from './log-bins.ts';
import { bestOfStarts, type FittedComponent, localMaximum, withErrors } from './newton.ts';

export interface ScaleMixture {
  /** Narrowest first. */
  components: FittedComponent[];
  logLikelihood: number;
  converged: boolean;
}

const ROWS_PER_COMPONENT = 10;

/**
 * Normal components about zero that differ in scale, as many of them, up to `most`, as lower the BIC.
 * No component can collapse, since none can be narrower than the smallest value: zeros must be taken out first.
 * Null if there are no points.
 */
export function fitScaleMixture(points: Points, { most = 3 } = {}): ScaleMixture | null {
  const { values, weights } = points;
  if (values.includes(0)) throw new RangeError('a scale mixture cannot hold zeros: count them apart');
  const count = sumOf(weights);
  const sd = Math.sqrt(values.reduce((sum, value, at) => sum + weights[at] * value * value, 0) / count);
  if (!(sd > 0 && sd < Infinity)) return null;

  let best = eStep(points, [{ weight: 1, mean: 0, sd }], 2);
  const limit = looksNormal(points, count, sd)
    ? 1
    : Math.min(most, Math.floor(count / ROWS_PER_COMPONENT + 1e-9));
  while (best.components.length < limit) {
    const larger = bestOfStarts(points, splits(best.components), 2);
    // The BIC's price for two more parameters is ln n.
    if (!larger || larger.logLikelihood < best.logLikelihood + Math.log(count)) break;
    best = larger;
  }
  const refined = best.components.length > 1 ? localMaximum(points, best) : { at: best, converged: true };
  const { at, converged } = refined ?? { at: best, converged: false };
  const components = withErrors(at).sort((a, b) => a.sd - b.sd);
  return { components, logLikelihood: at.logLikelihood, converged };
}

/**
 * Whether there is no sign of a wider component (in the mean of z⁴) or of a narrower one (in that of ln z²), even at
 * 1.5 standard errors. The BIC asks for about 4, and a search that is bound to fail is the slowest kind.
 */
function looksNormal({ values, weights }: Points, count: number, sd: number): boolean {
  let [fourths, logs] = [0, 0];
  for (let at = 0; at < values.length; at++) {
    const square = (values[at] / sd) ** 2;
    fourths += weights[at] * square * square;
    logs += weights[at] * Math.log(square);
  }
  // For a normal sample scaled by its own sd these have means 3 and −1.27, and variances 24/n and (π²/2 − 2)/n.
  const [wide, narrow] = [(fourths / count - 3) / Math.sqrt(24), (-1.2704 - logs / count) / Math.sqrt(2.935)];
  return Math.max(wide, narrow) * Math.sqrt(count) < 1.5;
}

/** Each way of cutting one component into a narrower and a wider one of the same total variance. */
function splits(components: Component[]): Component[][] {
  return components.map(({ weight, sd }, index) => [
    ...components.slice(0, index),
    { weight: 0.75 * weight, mean: 0, sd: sd * Math.sqrt(0.4) },
    { weight: 0.25 * weight, mean: 0, sd: sd * Math.sqrt(2.8) },
    ...components.slice(index + 1),
  ]);
}
