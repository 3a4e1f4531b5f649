// What the charts through time share.
import { formatCount, formatMoment, PLAIN } from '@driftline/present';
import { type Address, dateFor } from '../data/address.ts';
import { withGaps } from '../data/gaps.ts';
import type { Series } from '../data/page-data.ts';
import type { Point } from '../data/point.ts';
import { type Span, visiblePart } from '../data/time-range.ts';
import { go } from '../view/navigation.ts';
import type { Panel, Timing } from './panel.ts';

/** A point of the history, or one that stands in a gap and has nothing but its time. */
export type PointOrGap = Pick<Point, 'time'> & Partial<Point> & { gap?: true };

export const pointsWithGaps = ({ points }: Series): PointOrGap[] => withGaps(points);

export const timeAxisOf = (values: number[]): Panel['x'] => ({ ...PLAIN, label: 'time', values });

export function timingOf(
  { estimate, next }: Series,
  address: Address,
  whole: Span,
  points: PointOrGap[],
): Timing {
  return {
    whole,
    shown: visiblePart(address, whole),
    gaps: new Set(points.flatMap(({ time, gap }) => (gap ? time : []))),
    asOf: next === undefined ? undefined : Date.parse(estimate.time),
    pick: (time) => go({ date: dateFor(time, estimate) }),
  };
}

/** The dates in view, and how many estimates were left out. */
export function extentInWords(all: Series[], { shown }: Timing): string {
  const count = (of: (series: Series) => number): number => all.reduce((sum, series) => sum + of(series), 0);
  const [drawn, total] = [count(({ points }) => points.length), count((series) => series.total)];
  const times = all
    .flatMap(({ points }) => points.map(({ time }) => time))
    .filter((time) => time >= shown.from && time <= shown.to);
  if (times.length === 0) return '';
  const dates = `${formatMoment(Math.min(...times))} to ${formatMoment(Math.max(...times))}.`;
  const refines = all[0].refines ? '; zoom in for all' : '';
  return drawn < total
    ? `${dates} Thinned to ${formatCount(drawn)} of ${formatCount(total)} estimates${refines}.`
    : dates;
}
