import { capitalised, formatMoment, measuresOf, type Quoting } from '@driftline/present';
import { type Alert, alertInWords } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { markOf } from '../charts/marks.ts';
import type { Series } from '../data/page-data.ts';
import { coloured, element, typeset } from './dom.ts';
import { linkTo } from './navigation.ts';

/** With a `symbol`, the alert links to that symbol's page. */
export type ListedAlert = Alert & Quoting & { symbol?: string };

/** `alerts`, newest first. */
export function alertList(alerts: ListedAlert[]): HTMLElement {
  const items = alerts.toReversed().map(({ symbol, ...alert }) => {
    const { glyph, colour, label } = markOf(alert);
    const kind = coloured(colour, element('b', {}, `${glyph} ${capitalised(label)}`));
    const time = element('time', { dateTime: alert.time }, formatMoment(alert.time, ' UTC'));
    const words = typeset(printable(alertInWords(alert, measuresOf(alert))));
    const subject = symbol === undefined ? [] : [element('b', {}, linkTo({ symbol })), ' '];
    return element('li', {}, time, kind, element('span', {}, ...subject, words));
  });
  return element('ul', { className: 'alerts' }, ...items);
}

/** A symbol's latest alerts, under their heading. */
export function alertsOf({ recent, lacksAlerts, estimate: { unit, weighting } }: Series): HTMLElement[] {
  const none = lacksAlerts ? 'Those as early as this were not kept.' : 'None in the history up to this date.';
  const list =
    recent.length > 0
      ? alertList(recent.map((alert) => ({ ...alert, unit, weighting })))
      : element('p', {}, none);
  return [element('h4', {}, 'Latest alerts'), list];
}
