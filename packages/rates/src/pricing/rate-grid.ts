import { firstRoot } from '@driftline/numerics';
import type { ShortRate } from './short-rate.ts';

export interface GridOptions {
  /** Today's rate. It is always a node. */
  rate: number;
  years: number;
  /** How far to go, in standard deviations. */
  reach: number;
}

/**
 * Lays about `size` ascending levels that cover where the rate can be within `years`. They are spaced in proportion to vol, so a
 * rate that is calm near zero and wild at 15% is resolved equally well at both.
 */
export function rateGrid(dynamics: ShortRate, options: GridOptions): (size: number) => Float64Array {
  const { rate, years } = options;
  const [drift, vol] = [dynamics.drift(rate), dynamics.vol(rate)];
  if (!(Number.isFinite(rate + drift) && vol >= 0 && vol < Infinity))
    throw new RangeError(`at the rate ${rate} the drift is ${drift} and the vol is ${vol}`);
  const travel = vol * Math.sqrt(years) + Math.abs(drift) * years;
  if (rate + 1e-6 * travel === rate) return () => Float64Array.of(rate);

  // Where vol vanishes the spacing must not.
  const least = 1e-3 * Math.max(vol, 0.01 * Math.abs(drift) * Math.sqrt(years));
  const scale = (level: number): number => Math.max(dynamics.vol(level) || 0, least);
  const ends = [-travel, travel].map((way) => farthest(dynamics, scale, way, options));
  const lay = ({ level: end }: { level: number }, stride: number): number[] => {
    const step = Math.sign(end - rate) * stride;
    const levels: number[] = [];
    for (let level = rate; level !== end;) {
      const move = step * scale(level + (step * scale(level)) / 2);
      // The last gap is stretched rather than left as a sliver.
      const arrives = Math.abs(end - level) < 1.5 * Math.abs(move) || level + move === level;
      level = arrives ? end : level + move;
      levels.push(level);
    }
    return levels;
  };
  return (size) => {
    const [below, above] = ends.map((end) => lay(end, (ends[0].length + ends[1].length) / size));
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
  let [level, length, time, fall] = [rate, 0, 0, 0];
  for (let distance = 1e-6; distance < 1e3 && time < years && fall < reach ** 2 / 2; distance *= 1.1) {
    const wanted = rate + distance * way;
    const stride = wanted - level;
    const tolerance = 2 ** -48 * Math.abs(stride);
    const next =
      outside(wanted) < 0 ? wanted : (firstRoot(outside, { from: level, stride, tolerance }) ?? level);
    const middle = (level + next) / 2;
    const stretch = Math.abs(next - level) / scale(middle);
    const push = (Math.sign(way) * drift(middle)) / scale(middle);
    length += stretch;
    time += stretch / (Math.max(push, 0) + reach / Math.sqrt(years));
    // The fall in log stationary density.
    fall += 2 * Math.max(-push, 0) * stretch;
    level = next;
    if (next !== wanted) break;
  }
  return { level, length };
}
