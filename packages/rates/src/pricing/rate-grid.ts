import { firstRoot } from '@driftline/numerics';
import type { ShortRate } from './short-rate.ts';

export interface GridOptions {
  /** Today's rate. It is always a node. */
  rate: number;
  years: number;
  /** How far to go, in standard deviations. */
  reach: number;
  /** How many times wider the spacing is at the far end than at `rate`, in units of vol. Default 1. */
  stretch?: number;
}

/**
 * Lays about `size` ascending levels that cover where the rate can be within `years`. They are spaced in proportion to vol, so a
 * rate that is calm near zero and wild at 15% is resolved equally well at both.
 */
export function rateGrid(dynamics: ShortRate, options: GridOptions): (size: number) => Float64Array {
  const { rate, years, stretch = 1 } = options;
  const [drift, vol] = [dynamics.drift(rate), dynamics.vol(rate)];
  if (!(Number.isFinite(rate + drift) && vol >= 0 && vol < Infinity))
    throw new RangeError(`at the rate ${rate} the drift is ${drift} and the vol is ${vol}`);
  const travel = vol * Math.sqrt(years) + Math.abs(drift) * years;
  if (rate + 1e-6 * travel === rate) return () => Float64Array.of(rate);

  // Where vol vanishes the spacing must not.
  const least = 1e-3 * Math.max(vol, 0.01 * Math.abs(drift) * Math.sqrt(years));
  const scale = (level: number): number => Math.max(dynamics.vol(level) || 0, least);
  const ends = [-travel, travel].map((way) => farthest(dynamics, scale, way, options));
  const growth = Math.sqrt(stretch ** 2 - 1) / Math.max(ends[0].length, ends[1].length);
  const widening = (walked: number): number => Math.sqrt(1 + (growth * walked) ** 2);
  // The integral of 1/widening.
  const [down, up] = ends.map(({ length }) => (stretch > 1 ? Math.asinh(growth * length) / growth : length));
  const lay = ({ level: end }: { level: number }, stride: number): number[] => {
    const way = Math.sign(end - rate);
    const levels: number[] = [];
    for (let level = rate, walked = 0; level !== end;) {
      const step = stride * widening(walked + (stride * widening(walked)) / 2);
      const move = way * step * scale(level + (way * step * scale(level)) / 2);
      walked += step;
      // The last gap is stretched rather than left as a sliver.
      const arrives = Math.abs(end - level) < 1.5 * Math.abs(move) || level + move === level;
      level = arrives ? end : level + move;
      levels.push(level);
    }
    return levels;
  };
  return (size) => {
    const [below, above] = ends.map((end) => lay(end, (down + up) / size));
    return new Float64Array(below.reverse().concat(rate, above));
  };
}

/**
 * Walks in the direction of `way` until the rate could not have come so far: for lack of time, for the drift
 * against it, or because the dynamics end. `length` is the walk's ∫dr/σ.
 */
function farthest(
  { drift, vol }: ShortRate,
  scale: (level: number) => number,
  way: number,
  { rate, years, reach }: GridOptions,
): { level: number; length: number } {
  const outside = (level: number): number =>
    vol(level) >= 0 && Number.isFinite(drift(level)) ? -1 : Infinity;
  // `time` is a share of `years`, and `fall` of the fall in log stationary density at `reach`: the walk ends at 1.
  let [level, length, time, fall] = [rate, 0, 0, 0];
  for (let distance = 1e-6; distance < 1e3 && Math.max(time, fall) < 1; distance *= 1.1) {
    const wanted = rate + distance * way;
    const stride = wanted - level;
    const tolerance = 2 ** -48 * Math.abs(stride);
    const next =
      outside(wanted) < 0 ? wanted : (firstRoot(outside, { from: level, stride, tolerance }) ?? level);
    const middle = (level + next) / 2;
    const step = Math.abs(next - level) / scale(middle);
    const push = (Math.sign(way) * drift(middle)) / scale(middle);
    length += step;
    time += step / (Math.max(push, 0) * years + reach * Math.sqrt(years));
    fall += (4 * Math.max(-push, 0) * step) / reach ** 2;
    level = next;
    if (next !== wanted) break;
  }
  return { level, length };
}
