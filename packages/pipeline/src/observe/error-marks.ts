/** How a rate has been moving. */
export interface MoveScale {
  /** The mean size of its recent changes, which leaves out the moves of zero; and how many it has seen. */
  change: number;
  changes: number;
  /** The share of its recent moves that were changes; and how many moves it has seen. */
  activity: number;
  moves: number;
  /** The mean of its recent rates. */
  mean: number;
}

/** Means forget over this many moves or changes. */
export const MEMORY = 50;
/** A move of this many typical changes is an outlier. */
const OUTLIER = 8;
/** Before this many changes, their mean is too uncertain to call a move an outlier by. */
const FEWEST_CHANGES = 9;

export function newScale(): MoveScale {
  return { change: 0, changes: 0, activity: 0, moves: 0, mean: 0 };
}

export function learnMove(scale: MoveScale, from: number, to: number): void {
  const size = Math.abs(to - from);
  // Mids of different quotes can differ by rounding alone; that is no change.
  const changed = size > 1e-12 * Math.abs(to);
  if (scale.moves < MEMORY) scale.moves++;
  scale.activity += ((changed ? 1 : 0) - scale.activity) / scale.moves;
  scale.mean += (to - scale.mean) / scale.moves;
  if (!changed) return;
  // A jump is clipped, so that it does not hide the errors after it.
  const clipped = scale.changes < FEWEST_CHANGES ? size : Math.min(size, OUTLIER * scale.change);
  if (scale.changes < MEMORY) scale.changes++;
  scale.change += (clipped - scale.change) / scale.changes;
}

/** The scale of some rates in order, of which a minority may be gross errors. Their median is the `level`. */
export function scaleOf(rates: number[]): { scale: MoveScale; level: number } {
  const level = rates.toSorted((a, b) => a - b)[rates.length >> 1];
  const sound = rates.filter((rate) => !isZeroOrShifted(rate, level));
  const scale = newScale();
  for (let at = 1; at < sound.length; at++) learnMove(scale, sound[at - 1], sound[at]);
  return { scale, level };
}

/** The move from `level` beyond which a print is an outlier. */
export function outlierSize({ change, changes }: MoveScale, level: number): number {
  return changes < FEWEST_CHANGES ? Math.abs(level) / 10 : OUTLIER * change;
}

/** Whether `rate` is too near `level` to be a zero or to have a shifted decimal point. */
export function isNear(rate: number, level: number): boolean {
  return level === 0 || Math.abs(rate - level) < Math.abs(level) / 2;
}

/** Whether `rate` is zero, or is within `tolerance` of `level` once its decimal point has been moved. */
export function isZeroOrShifted(rate: number, level: number, tolerance = Math.abs(level) / 3): boolean {
  if (isNear(rate, level)) return false;
  const places = Math.round(Math.log10(rate / level));
  return rate === 0 || (places !== 0 && Math.abs(rate / 10 ** places - level) <= tolerance);
}

/**
 * How surely `rate` is a gross error next to `level`. A zero or a shifted decimal point says nothing of a rate that is
 * within a few changes of zero, as bills and funding rates often are. Further off it is `possible`: a policy rate can be
 * cut from 1 to 0. Only from ten changes away is it `sure`.
 */
export function grossError(rate: number, level: number, scale: MoveScale): 'sure' | 'possible' | undefined {
  const { change, activity } = scale;
  // With its point put back, the rate must have made an ordinary move.
  if (!isZeroOrShifted(rate, level, Math.min(OUTLIER * change || Infinity, Math.abs(level) / 6)))
    return undefined;
  // After a spike it is the level that stands out.
  if (scale.moves > 0 && Math.abs(rate - scale.mean) < Math.abs(level - scale.mean)) return undefined;
  // A rate near zero can really rise tenfold, but each further place adds to the evidence.
  const size = Math.max(Math.abs(level), Math.abs(rate) / 10);
  if (size <= 3 * change || size <= 20 * change * activity) return undefined;
  // A rate that has never changed may do so by half its level.
  return size > 10 * (change || Math.abs(level) / 2) ? 'sure' : 'possible';
}
