import type { Estimate } from '@driftline/rates/record';
import type { Show } from './numbers.ts';

const ROWS = 9;
const WIDTH = 60;

type Curve = NonNullable<Estimate['curve']>;

/** Vol against level in text: a dot for the estimate, shading for its band, a caret at the latest level. */
export function smileChart(curve: Curve, last: number, show: { level: Show; move: Show }): string[] {
  const known = curve.vol.filter((vol) => vol !== null);
  const [left, right] = [curve.rate[0], curve.rate[curve.rate.length - 1]];
  if (known.length < 2 || right <= left) return [];
  // A flat curve keeps some height, so that noise does not look like a shape.
  const [bottom, top] = [0.8 * Math.min(...known), 1.2 * Math.max(...known)];
  const rowOf = (vol: number): number => Math.round(((vol - bottom) / (top - bottom || 1)) * (ROWS - 1));

  const columns = Array.from({ length: WIDTH }, (_, column) => {
    const rate = left + ((right - left) * column) / (WIDTH - 1);
    const [vol, low, high] = [curve.vol, curve.volLow, curve.volHigh].map((values) =>
      interpolate(curve.rate, values, rate),
    );
    return (row: number): string => {
      if (vol !== null && rowOf(vol) === row) return '●';
      return low !== null && high !== null && rowOf(low) <= row && row <= rowOf(high) ? '░' : ' ';
    };
  });

  const lines = Array.from({ length: ROWS }, (_, index) => {
    const row = ROWS - 1 - index;
    const label = row % 4 === 0 ? `${show.move(bottom + ((top - bottom) * row) / (ROWS - 1))} ┤` : '│';
    return `${label.padStart(10)}${columns.map((cell) => cell(row)).join('')}`.trimEnd();
  });
  const now = Math.round(((last - left) / (right - left)) * (WIDTH - 1));
  const axis = columns.map((_, column) => (column === now ? '▲' : '─')).join('');
  const labels = show.level(left).padEnd(WIDTH / 2 - 2) + show.level((left + right) / 2);
  return [
    ...lines,
    `${'└'.padStart(10)}${axis}`,
    ' '.repeat(10) + labels + show.level(right).padStart(WIDTH - labels.length),
  ];
}

function interpolate(rates: number[], values: (number | null)[], rate: number): number | null {
  const above = rates.findIndex((point) => point >= rate);
  if (above <= 0) return values.at(above) ?? null;
  const [before, after] = [values[above - 1], values[above]];
  if (before === null || after === null) return null;
  return before + ((after - before) * (rate - rates[above - 1])) / (rates[above] - rates[above - 1]);
}
