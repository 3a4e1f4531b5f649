import {
  type Chart,
  formatNumber,
  interpolate,
  type Measure,
  type Table,
  type Values,
} from '@driftline/present';

const ROWS = 9;
const WIDTH = 60;
/** The most points of a line that fit a row. */
const POINTS = 7;

/** A chart's first line in text: a dot for the estimate, shading for its band, a caret at the marker. */
export function textPlot({ x, y, lines, marker }: Chart): string[] {
  const { values = [], band = [[], []] } = lines.at(0) ?? {};
  const known = values.filter((value) => value !== null);
  const [left, right] = [x.values[0], x.values[x.values.length - 1]];
  if (known.length < 2 || right <= left) return [];
  // A flat curve keeps some height, so that noise does not look like a shape.
  const ends = known.flatMap((value) => [0.8 * value, 1.2 * value]);
  const [bottom, top] = [Math.min(...ends), Math.max(...ends)];
  const rowOf = (value: number): number => Math.round(((value - bottom) / (top - bottom || 1)) * (ROWS - 1));

  const columns = Array.from({ length: WIDTH }, (_, column) => {
    const at = Math.min(right, left + ((right - left) * column) / (WIDTH - 1));
    const [value, low, high] = [values, ...band].map((each) => interpolate(x.values, each, at));
    return (row: number): string => {
      if (value !== null && rowOf(value) === row) return '●';
      return low !== null && high !== null && rowOf(low) <= row && row <= rowOf(high) ? '░' : ' ';
    };
  });

  const rows = Array.from({ length: ROWS }, (_, index) => {
    const row = ROWS - 1 - index;
    const label = row % 4 === 0 ? `${formatNumber(bottom + ((top - bottom) * row) / (ROWS - 1), y)} ┤` : '│';
    return `${label.padStart(8)}${columns.map((cell) => cell(row)).join('')}`;
  });
  const marked = marker && Math.round(((marker.x - left) / (right - left)) * (WIDTH - 1));
  const labels = formatNumber(left, x).padEnd(WIDTH / 2 - 2) + formatNumber((left + right) / 2, x);
  return [
    `${y.label} against ${x.label} (░ 95% band${marker ? `, ▲ ${marker.label}` : ''})`,
    ...rows,
    '└'.padStart(8) + columns.map((_, column) => (column === marked ? '▲' : '─')).join(''),
    ' '.repeat(8) + labels + formatNumber(right, x).padStart(WIDTH - labels.length),
  ];
}

/** A few evenly spread points of each of a chart's lines, under their places. */
export function pointRows({ x, y, lines }: Chart): Table['rows'] {
  function row(label: string, values: Values, measure: Measure): Table['rows'][number] {
    const length = Math.min(values.length, POINTS);
    const places = Array.from({ length }, (_, at) =>
      Math.round((at * (values.length - 1)) / (length - 1 || 1)),
    );
    return [
      measure.unit ? `${label}, ${measure.unit}` : label,
      ...places.map((at) => formatNumber(values[at], measure)),
    ];
  }
  return lines.flatMap((line) => [
    row(x.label, line.x ?? x.values, x),
    row(line.label, line.values, y),
    ...(line.band ?? []).map((ends, side) => row(side ? '  high' : '  low', ends, y)),
  ]);
}
