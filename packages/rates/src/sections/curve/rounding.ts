import type { Figure } from '@driftline/schema';

/** Window figures are reproducible to 1e-9. Further digits are noise, and would be a quarter of a compressed estimate. */
const DIGITS = 10;
/** The powers of ten that a double holds exactly, so that dividing by one gives a number that prints short. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** A number to ten significant digits. */
export function rounded(value: number): number {
  const scale = POWERS[DIGITS - 1 - Math.floor(Math.log10(Math.abs(value)))] as number | undefined;
  return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(DIGITS));
}

export function roundedFigure(figure: Figure | null): Figure | null {
  if (!figure) return null;
  const { value, low, high } = figure;
  return { value: rounded(value), low: low && rounded(low), high: high && rounded(high) };
}
