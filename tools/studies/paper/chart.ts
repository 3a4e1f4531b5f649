export interface Series {
  name: string;
  /** At each of the chart's levels. A null breaks the line. */
  values: (number | null)[];
}

export interface Chart {
  title: string;
  yLabel: string;
  levels: number[];
  /** Side by side, each with its own vertical scale and the same series. */
  panels: { name: string; series: Series[] }[];
}

const [WIDTH, HEIGHT, LEFT, TOP, GAP] = [330, 200, 60, 56, 60];
const STROKES = [
  'stroke="#0b5cad"',
  'stroke="#c2410c" stroke-dasharray="6 3"',
  'stroke="#15803d" stroke-dasharray="2 3"',
  'stroke="#888"',
];

/** Round values that span `low` to `high` in at most six steps. */
function ticksOver(low: number, high: number): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * ([1, 2, 5].find((size) => size * power * 5 >= high - low) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, tick) =>
    Number(((first + tick) * step).toPrecision(6)),
  );
}

function text(x: number, y: number, words: string | number, anchor = 'middle'): string {
  return `<text x="${x.toFixed(0)}" y="${y.toFixed(0)}" text-anchor="${anchor}">${words}</text>`;
}

function panel({ name, series }: Chart['panels'][number], levels: number[], left: number): string[] {
  const known = series.flatMap(({ values }) => values).filter((value) => value !== null);
  const [across, up] = [
    ticksOver(levels[0], levels[levels.length - 1]),
    ticksOver(Math.min(0, ...known), Math.max(...known)),
  ];
  const share = (value: number, ticks: number[]): number =>
    (value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  const x = (level: number): number => left + WIDTH * share(level, across);
  const y = (value: number): number => TOP + HEIGHT * (1 - share(value, up));
  const pathOf = (values: Series['values']): string =>
    values
      .map((value, point) =>
        value === null
          ? ''
          : `${(values[point - 1] ?? null) === null ? 'M' : 'L'}${x(levels[point]).toFixed(1)} ${y(value).toFixed(1)}`,
      )
      .join('');
  return [
    text(left + WIDTH / 2, TOP - 10, name),
    ...up.map(
      (tick) =>
        `<path d="M${left} ${y(tick).toFixed(0)}h${WIDTH}" stroke="#e2e2e2"/>${text(left - 6, y(tick) + 4, tick, 'end')}`,
    ),
    ...across.map((tick) => text(x(tick), TOP + HEIGHT + 16, tick)),
    text(left + WIDTH / 2, TOP + HEIGHT + 34, 'Fed funds rate (%)'),
    ...series.map(
      ({ values }, index) => `<path d="${pathOf(values)}" fill="none" stroke-width="1.6" ${STROKES[index]}/>`,
    ),
  ];
}

/** A small line chart, as the text of an SVG file. */
export function drawChart({ title, yLabel, levels, panels }: Chart): string {
  const [width, height] = [LEFT + panels.length * (WIDTH + GAP) - GAP + 20, TOP + HEIGHT + 70];
  const legend = panels[0].series.map(({ name }, index) => {
    const left = LEFT + 185 * index;
    return `<path d="M${left} ${height - 16}h24" stroke-width="1.6" ${STROKES[index]}/>${text(left + 30, height - 12, name, 'start')}`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<g font-weight="bold">${text(LEFT, 20, title, 'start')}</g>`,
    `<g transform="rotate(-90)">${text(-TOP - HEIGHT / 2, 18, yLabel)}</g>`,
    ...panels.flatMap((each, index) => panel(each, levels, LEFT + index * (WIDTH + GAP))),
    ...legend,
    '</svg>\n',
  ].join('\n');
}
