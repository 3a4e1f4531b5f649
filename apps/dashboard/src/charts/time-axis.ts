import uPlot from 'uplot';

const [MINUTE, DAY] = [6e4, 864e5];
const YEAR = 365 * DAY;

/** By the spacing of ticks: a tick's label, then its second line where the year, month or day has changed. */
const LABELS = [
  [YEAR, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * DAY, '{MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [DAY, '{D} {MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [MINUTE, '{HH}:{mm}', '\n{D} {MMM}', null, '\n{D} {MMM}', null, null, null, 1],
  [1, '{HH}:{mm}:{ss}', '\n{D} {MMM}', null, '\n{D} {MMM}', null, null, null, 1],
];

/** A Date whose local fields read as UTC. */
export const inUtc = (time: number): Date => uPlot.tzDate(new Date(time), 'Etc/UTC');

const STEPS = [
  ...[1, 5, 15, 30].flatMap((count) => [count * 1000, count * MINUTE]),
  ...[1, 3, 6, 12].map((hours) => hours * 60 * MINUTE),
  ...[1, 2, 7, 14, 30, 90, 180, 365].map((days) => days * DAY),
].sort((a, b) => a - b);

/** uPlot counts longer steps from the first year shown, as in 1959, 1964. So years are all offered, and thinned here. */
function roundYears(
  plot: uPlot,
  ticks: number[],
  _axis: number,
  _space: number,
  step: number,
): (number | null)[] {
  if (step < YEAR) return ticks;
  const fit = plot.bbox.width / devicePixelRatio / 42;
  const every = [1, 2, 5, 10, 20, 50].find((years) => ticks.length / years <= fit) ?? 100;
  return ticks.map((tick) => (new Date(tick).getUTCFullYear() % every === 0 ? tick : null));
}

/** `axis` as a time axis in UTC. */
export function timeAxis(axis: uPlot.Axis): uPlot.Axis {
  return {
    ...axis,
    label: 'Time, UTC',
    values: LABELS,
    incrs: STEPS,
    space: (_plot, _axis, from, to, width) => Math.min(60, (0.99 * width * YEAR) / (to - from)),
    filter: roundYears,
    grid: { ...axis.grid, filter: roundYears },
    size: (_plot, labels) => (labels?.some((label) => label?.includes('\n')) ? 38 : 22),
  };
}
