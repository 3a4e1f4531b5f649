import { capitalised, formatMoment, measuresOf } from '@driftline/present';
import { type Alert, alertInWords } from '@driftline/rates/record';
import { printable, type Unit } from '@driftline/schema';
import { markOf } from '../charts/marks.ts';
import type { Series } from '../data/page-data.ts';
import { element, typeset } from './dom.ts';
import { linkTo } from './navigation.ts';

/** With a `symbol`, the alert links to that symbol's page. */
export type Listed = Alert & { unit: Unit | null; symbol?: string };

/** `alerts`, newest first. */
export function alertList(alerts: Listed[]): HTMLElement {
  const items = alerts.toReversed().map(({ unit, symbol, ...alert }) => {
    const { glyph, colour, label } = markOf(alert);
    const kind = element('b', {}, `${glyph} ${capitalised(label)}`);
    kind.style.color = `var(--${colour})`;
    const time = element('time', { dateTime: alert.time }, formatMoment(alert.time, ' UTC'));
    const words = typeset(printable(alertInWords(alert, measuresOf(unit))));
    const subject = symbol === undefined ? [] : [element('b', {}, linkTo({ symbol })), ' '];
    return element('li', {}, time, kind, element('span', {}, ...subject, words));
  });
  return element('ul', { className: 'alerts' }, ...items);
}

/** A symbol's latest alerts, under their heading. */
export function alertsOf({ recent, lacksAlerts, estimate: { unit } }: Series): HTMLElement[] {
  const none = lacksAlerts ? 'Those as early as this were not kept.' : 'None has been raised.';
  const list =
    recent.length > 0 ? alertList(recent.map((alert) => ({ ...alert, unit }))) : element('p', {}, none);
  return [element('h4', {}, 'Latest alerts'), list];
}
