import { formatMoment } from '@driftline/present';
import type { Alert } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { markOf } from '../charts/marks.ts';
import { LISTED_ALERTS } from '../data/alerts.ts';
import { element, typeset } from './dom.ts';

/** The latest alerts, newest first. */
export function alertItems(alerts: Alert[]): HTMLElement[] {
  return alerts
    .slice(-LISTED_ALERTS)
    .reverse()
    .map((alert) => {
      const { glyph, colour, label } = markOf(alert);
      const kind = element('b', {}, `${glyph} ${label}`);
      kind.style.color = `var(--${colour})`;
      const time = element('time', { dateTime: alert.time }, formatMoment(alert.time, ' UTC'));
      return element('li', {}, time, kind, element('span', {}, typeset(printable(alert.message))));
    });
}
