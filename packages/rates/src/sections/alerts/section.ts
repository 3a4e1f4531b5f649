import type { Restorable } from '@driftline/core';
import { formatNumber } from '@driftline/present';
import { formatTime } from '@driftline/schema';
import type { Filter, Section } from '../../section.ts';
import { forecastFilter } from '../forecast/filter.ts';
import { type Alarm, MOST_ALERTS } from './alarms.ts';
import { alerts as declaration } from './declaration.ts';

/** The time of the last estimate, and the kinds published for that time: a corrected fixing may raise others. */
type Mark = { time: number; kinds: string[] } | null;

class Published implements Restorable<Mark> {
  mark: Mark = null;
  snapshot = (): Mark => this.mark;
  restore = (mark: Mark): Mark => (this.mark = mark);
}

const published: Filter<Published> = { name: 'alerts-published', create: () => new Published() };

function messageOf({ kind, size, extent }: Alarm): string {
  return kind === 'extreme-move'
    ? `A move of ${size > 0 ? '+' : ''}${Number(size.toPrecision(6))}, ${extent.toFixed(1)} times the size that was forecast.`
    : `The last ${extent} moves were ${formatNumber(size, { factor: 1, unit: '', digits: 2 })} times their usual size.`;
}

/** `alerts`: changes in vol and extreme moves since the last estimate. */
export const alertsSection: Section<typeof declaration> = {
  declaration,
  filters: ({ settings }) => [forecastFilter(settings), published],
  shapedBy: ({ events }) => ({ events }),
  read(context) {
    const { alarms } = context.state(forecastFilter(context.settings));
    const state = context.state(published);
    const last = state.mark ?? { time: -Infinity, kinds: [] as string[] };
    const fresh = alarms.raised
      .splice(0)
      .filter(({ time, kind }) => time > last.time || (time === last.time && !last.kinds.includes(kind)));
    if ((alarms.lostThrough ?? -Infinity) > last.time)
      context.note(
        'alerts-cut',
        'alerts',
        `Only the latest ${MOST_ALERTS} alerts since the last estimate are given; a shorter --every gives all.`,
      );

    const now = context.recent.time[context.recent.time.length - 1];
    const kinds = fresh.filter(({ time }) => time === now).map(({ kind }) => kind);
    state.mark = { time: now, kinds: now === last.time ? [...last.kinds, ...kinds] : kinds };
    return {
      alerts: fresh.map((alarm) => ({
        kind: alarm.kind,
        time: formatTime(alarm.time),
        message: messageOf(alarm),
      })),
    };
  },
};
