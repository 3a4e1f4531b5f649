import uPlot from 'uplot';
import { DAY } from '../data/address.ts';

const MINUTE = 60_000;
const YEAR = 365 * DAY;

/** By the least spacing of ticks: a tick's label, and a second line that is shown where it changes. */
const FORMATS = [
  [YEAR, '{YYYY}', ''],
  [28 * DAY, '{MMM}', '{YYYY}'],
  [DAY, '{D} {MMM}', '{YYYY}'],
  [MINUTE, '{HH}:{mm}', '{D} {MMM}'],
  [0, '{HH}:{mm}:{ss}', '{D} {MMM}'],
] as const;

/** A Date whose local fields read as UTC. */
export const inUtc = (time: number): Date => uPlot.tzDate(new Date(time), 'Etc/UTC');

const STEPS = [
  ...[1, 5, 15, 30].flatMap((count) => [count * 1000, count * MINUTE]),
  ...[1, 3, 6, 12].map((hours) => hours * 60 * MINUTE),
  ...[1, 2, 7, 14, 30, 90, 180, 365].map((days) => days * DAY),
].sort((a, b) => a - b);

/** uPlot counts longer steps from the first year shown, as in 1959, 1964. So years are all offered, and thinned here. */
const roundYears: uPlot.Axis.Filter = (plot, ticks, _axis, _space, step) => {
  if (step < YEAR) return ticks;
  const fit = plot.bbox.width / devicePixelRatio / 42;
  const every = [1, 2, 5, 10, 20, 50].find((years) => ticks.length / years <= fit) ?? 100;
  return ticks.map((tick) => (new Date(tick).getUTCFullYear() % every === 0 ? tick : null));
};

const labels: uPlot.Axis.DynamicValues = (_plot, ticks: (number | null)[], _axis, _space, step) => {
  const [, ...templates] = FORMATS.find(([spacing]) => step >= spacing) ?? FORMATS[0];
  const [label, context] = templates.map((template) => uPlot.fmtDate(template));
  let previous = '';
  return ticks.map((tick) => {
    if (tick === null) return null;
    const date = inUtc(tick);
    const changed = context(date) !== previous;
    previous = context(date);
    return changed ? `${label(date)}\n${previous}` : label(date);
  });
};

/** `axis` as a time axis in UTC. */
export function timeAxis(axis: uPlot.Axis): uPlot.Axis {
  return {
    ...axis,
    label: 'Time, UTC',
    values: labels,
    incrs: STEPS,
    space: (_plot, _axis, from, to, width) => Math.min(60, (0.99 * width * YEAR) / (to - from)),
    filter: roundYears,
    grid: { ...axis.grid, filter: roundYears },
    size: (_plot, shown) => (shown?.some((label) => label?.includes('\n')) ? 38 : 22),
  };
}
