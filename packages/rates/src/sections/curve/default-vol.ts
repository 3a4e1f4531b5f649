import { localVariance, logVarianceError, meanSquare, type Neighbourhood } from '@driftline/kernel';
import type { Figure } from '@driftline/schema';
import { varianceInterval } from '../../features/squared-moves.ts';
import type { Pilot } from './pilot.ts';

/** A band that reaches past this multiple of the vol is given as unbounded. */
const WIDEST_BAND = 10;
/** The variance of a squared Gaussian move over its mean squared. Bands never assume less. */
const GAUSSIAN_DISPERSION = 2;

interface VolSmoothing {
  /** At the bandwidth of best penalised likelihood, and at a narrower one whose bias is small beside its error. */
  wide: Neighbourhood;
  narrow: Neighbourhood;
  /** The factor by which the wide fit's log variance is shrunk towards a constant. */
  credibility: number;
}

/**
 * Vol per root year by level, by limited translation: the shrunk wide fit, moved to within a standard error of the narrow
 * fit. The band is the narrow fit's, stretched to hold the wide one. Null where quote noise is all of the variance.
 */
export function defaultVol(
  pilot: Pilot,
  { wide, narrow, credibility }: VolSmoothing,
  stepsPerYear: number,
): (level: number) => Figure | null {
  const { steps, noise } = pilot.moves;
  const pooled = meanSquare(wide.nodes);
  const dispersion = Math.max(pilot.dispersion, GAUSSIAN_DISPERSION);
  const widening = Math.max(pilot.bandDispersion / dispersion, 1);
  const errorAt = logVarianceError(narrow, dispersion);
  const perYear = stepsPerYear / steps;
  const volOf = (variance: number): number => Math.sqrt(Math.max(variance - noise, 0) * perYear);

  return (level) => {
    const shrunk =
      pooled * Math.exp(credibility * Math.log(localVariance(wide.centreOn(level), pooled) / pooled));
    if (!(narrow.centreOn(level).rows > 1))
      return shrunk > noise ? bounded(volOf(shrunk), 0, Infinity) : null;
    const local = localVariance(narrow, pooled);
    const error = errorAt(level);
    const reach = Math.exp(error);
    const variance = Math.min(Math.max(shrunk, local / reach), local * reach);
    if (!(variance > noise)) return null;
    const { low, high } = varianceInterval(local, widening * error ** 2);
    return bounded(volOf(variance), volOf(Math.min(low, shrunk)), volOf(Math.max(high, shrunk)));
  };
}

/** A vol with its band, whose upper end is null if it is too far out to mean anything. */
export function bounded(value: number, low: number, high: number): Figure {
  return { value, low, high: high < WIDEST_BAND * value ? high : null };
}
