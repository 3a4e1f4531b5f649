import type { Unit } from '@driftline/schema';

/** How one kind of quantity is shown. */
export interface Measure {
  /** From the estimate's unit to the one shown. */
  factor: number;
  unit: string;
  /** Significant digits, unless `decimals` are fixed. Default 3. */
  digits?: number;
  decimals?: number;
}

/** The measures of the quantities that come in the rate's own unit. */
export type Measures = Record<'rate' | 'move' | 'drift' | 'vol', Measure>;

/** A number as it is. */
export const PLAIN: Measure = { factor: 1, unit: '' };
/** A share or a probability, in percent. */
export const SHARE: Measure = { factor: 100, unit: '%', decimals: 1 };
/** A speed of reversion. */
export const SPEED: Measure = { factor: 1, unit: '/yr' };

const BASIS_POINTS: Record<Unit, number> = { percent: 100, decimal: 10_000, bp: 1 };

/** What a symbol's values are: an estimate says, and so does a row of the morning view. */
export interface Quoting {
  unit: Unit | null;
  weighting?: 'spread' | 'book';
}

/**
 * Levels in percent and moves in basis points, as a desk quotes them. A spread is all in basis points, and a book in
 * basis points times its weights. An unknown unit is left as it is.
 */
export function measuresOf({ unit, weighting }: Quoting): Measures {
  const move = unit
    ? { factor: BASIS_POINTS[unit], unit: weighting === 'book' ? 'bp×weight' : 'bp' }
    : { factor: 1, unit: 'units' };
  const percent = { factor: move.factor / 100, unit: '%', decimals: 3 };
  return {
    rate: unit && unit !== 'bp' && !weighting ? percent : { ...move, digits: 4 },
    move,
    drift: { ...move, unit: `${move.unit}/yr` },
    vol: { ...move, unit: `${move.unit}/√yr` },
  };
}

const PER_YEAR = { years: 1, days: 365, hours: 8760, minutes: 525_600 };

/** The largest unit of time of which `years` holds at least one. */
export function spanMeasure(years: number): Measure {
  const spans = Object.entries(PER_YEAR).map(([unit, factor]) => ({ factor, unit }));
  return spans.find(({ factor }) => years >= 1 / factor) ?? spans[3];
}

/** A terminal shows levels as quoted, and has no room for the per-root-year of a vol. */
export function terminalMeasures(quoting: Quoting): Measures {
  const move = quoting.unit ? measuresOf(quoting).move : PLAIN;
  return { rate: { ...PLAIN, digits: 4 }, move, vol: move, drift: { ...move, unit: `${move.unit}/yr` } };
}
