import { UsageError } from '@driftline/schema';
import { models } from '../models/catalogue.ts';
import type { ShortRate } from '../pricing/short-rate.ts';
import type { SimulationOptions, Stepper } from './simulate.ts';

/** How far a path may go, in multiples of what its first level, drift and vol account for. */
const REACH = 100;
/** A path crosses a barrier of height b in the drift's potential about once in e^b tries. */
const SAFE_BARRIER = 15;
const GRID = 400;

/**
 * Whether a path from `start` can get to where the drift pushes it on ever faster, on its way to `end`. The barrier is
 * the greatest rise of ∫ −2μ/σ² dr, the log of the scale density.
 */
function escapes({ drift, vol }: ShortRate, start: number, end: number): boolean {
  const side = Math.sign(end - start);
  const [far, further] = [end, 2 * end - start].map((rate) => side * drift(rate));
  if (!(far > 0 && further > far)) return false;
  const levelAt = (point: number): number => start + (end - start) * (point / GRID) ** 3;
  for (let point = 0, rise = 0; point < GRID; point++) {
    const [middle, width] = [levelAt(point + 0.5), levelAt(point + 1) - levelAt(point)];
    rise = Math.max(rise - ((2 * drift(middle) * width) / vol(middle) ** 2 || 0), 0);
    if (rise > SAFE_BARRIER) return false;
  }
  return true;
}

/**
 * A stepper that refuses to explode within `steps`, with a UsageError: at once if its drift drives the rate away, and
 * otherwise when a path leaves all reason, as one may whose vol grows fast with the level. `jumpVol` is that of
 * any jumps that the caller adds.
 */
export function stable(
  stepper: Stepper,
  {
    model = 'vasicek',
    steps,
    stepsPerYear = 252,
    jumpVol = 0,
  }: SimulationOptions & { steps: number; jumpVol?: number },
): Stepper {
  const { positive } = typeof model === 'string' ? models[model] : model;
  const years = steps / stepsPerYear;
  const start = stepper.rate;
  const spread = Math.abs(stepper.drift(start)) * years + (stepper.vol(start) + jumpVol) * Math.sqrt(years);
  // A rate that starts near zero is still allowed the levels that others start from.
  const reach = REACH * Math.max(Math.abs(start) + spread, 1);
  if ((positive ? [reach] : [reach, -reach]).some((away) => escapes(stepper, start, start + away)))
    throw new UsageError(
      'these parameters are explosive: the further the rate goes, the harder the drift pushes it on, as when a mean reversion is negative',
    );
  const next = stepper.next.bind(stepper);
  stepper.next = () => {
    const rate = next();
    if (Math.abs(rate - start) <= reach) return rate;
    throw new UsageError(
      `these parameters are explosive: a path ran from ${start} to ${rate.toPrecision(3)}`,
    );
  };
  return stepper;
}
