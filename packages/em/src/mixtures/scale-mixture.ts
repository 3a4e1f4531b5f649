import { sumOf } from '@driftline/numerics';
import { type Component, eStep, type EStep } from './em-steps.ts';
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
 * A component is split only if its score has at least this share of the largest. In 1,100 simulated windows, a quarter
 * lost none of the maxima that splitting every component found, and a half lost five.
 */
const LEAST_SCORE = 0.25;

/**
 * Normal components about zero that differ in scale, as many of them, up to `most`, as lower the BIC.
 * No component can collapse, since none can be narrower than the smallest value: zeros must be taken out first.
 * Null if there are no points. The search runs on `summary`, which may be coarser; sizes are compared on `points`.
 */
export function fitScaleMixture(points: Points, { most = 3, summary = points } = {}): ScaleMixture | null {
  const { values, weights } = points;
  if (values.includes(0)) throw new RangeError('a scale mixture cannot hold zeros: count them apart');
  const count = sumOf(weights);
  const sd = Math.sqrt(values.reduce((sum, value, at) => sum + weights[at] * value * value, 0) / count);
  if (!(sd > 0 && sd < Infinity)) return null;

  let rough = eStep(summary, [{ weight: 1, mean: 0, sd }], 2);
  let best = eStep(points, rough.components, 2);
  const limit = looksNormal(summary, count, sd)
    ? 1
    : Math.min(most, Math.floor(count / ROWS_PER_COMPONENT + 1e-9));
  while (best.components.length < limit) {
    const found = bestOfStarts(summary, splits(rough), 2);
    if (!found) break;
    const larger = eStep(points, found.components, 2);
    // The BIC's price for two more parameters is ln n.
    if (larger.logLikelihood < best.logLikelihood + Math.log(count)) break;
    [rough, best] = [found, larger];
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

/** Starts that cut a component into a narrower and a wider one of the same total variance. */
function splits({ components, moments }: EStep): Component[][] {
  const k = components.length;
  // The score for a split is the excess kurtosis of the component's values: Σr·(z⁴ − 6z² + 3), over the root of Σr.
  const scores = components.map(
    (_, j) => Math.abs(moments[4 * k + j] - 6 * moments[2 * k + j] + 3 * moments[j]) / Math.sqrt(moments[j]),
  );
  const least = LEAST_SCORE * Math.max(...scores);
  return components
    .map(({ weight, sd }, j) =>
      components.toSpliced(
        j,
        1,
        { weight: 0.75 * weight, mean: 0, sd: sd * Math.sqrt(0.4) },
        { weight: 0.25 * weight, mean: 0, sd: sd * Math.sqrt(2.8) },
      ),
    )
    .filter((_, j) => scores[j] >= least);
}
