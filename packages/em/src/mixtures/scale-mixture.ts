import type { Points } from './log-bins.ts';
import { bestSummit, climb, FINE, type FittedComponent, type Summit, withErrors } from './climb.ts';
import { type Component, evaluate } from './likelihood.ts';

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
  const count = weights.reduce((sum, weight) => sum + weight, 0);
  const sd = Math.sqrt(values.reduce((sum, value, at) => sum + weights[at] * value * value, 0) / count);
  if (!(sd > 0 && sd < Infinity)) return null;

  let best: Summit = { ...evaluate(points, [{ weight: 1, mean: 0, sd }], 2), iterations: 0, converged: true };
  while (best.components.length < Math.min(most, Math.floor(count / ROWS_PER_COMPONENT))) {
    const larger = bestSummit(points, splits(best.components), 2);
    // The BIC's price for two more parameters is ln n.
    if (!larger || larger.logLikelihood < best.logLikelihood + Math.log(count)) break;
    best = larger;
  }
  if (best.components.length > 1) best = climb(points, best, FINE) ?? { ...best, converged: false };
  const components = withErrors(best).sort((a, b) => a.sd - b.sd);
  return { components, logLikelihood: best.logLikelihood, converged: best.converged };
}

/** Each way of cutting one component into a narrower and a wider one of the same total variance. */
function splits(components: Component[]): Component[][] {
  return components.map(({ weight, sd }, index) =>
    components.toSpliced(
      index,
      1,
      { weight: 0.75 * weight, mean: 0, sd: sd * Math.sqrt(0.4) },
      { weight: 0.25 * weight, mean: 0, sd: sd * Math.sqrt(2.8) },
    ),
  );
}
