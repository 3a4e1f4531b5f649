import { DAY } from '../data/address.ts';
import { panned, type Span, visiblePart, within, zoomed } from '../data/time-range.ts';
import { button, element } from './dom.ts';
import { currentAddress, go, showAllDates } from './navigation.ts';

const PRESETS = [
  ['1m', 'a month', 31 * DAY],
  ['1y', 'a year', 366 * DAY],
  ['10y', 'ten years', 3653 * DAY],
] as const;

/** Buttons that zoom and pan the charts through time, within the `whole` of a history, and about the chosen date. */
export function rangeButtons(whole: () => Span): HTMLElement {
  const change = (next: (shown: Span, date: number) => Span) => (): void => {
    const address = currentAddress();
    const shown = visiblePart(address, whole());
    go(within(next(shown, Math.min(address.date ?? shown.to, whole().to)), whole()));
  };
  const zoom = (factor: number): (() => void) =>
    change((shown, date) => zoomed(shown, factor, date >= shown.from && date <= shown.to ? date : undefined));
  const pan = (share: number): (() => void) => change((shown) => panned(shown, share));
  return element(
    'div',
    { className: 'group', role: 'group', ariaLabel: 'Range of the charts' },
    ...PRESETS.map(([text, name, length]) =>
      button(
        text,
        change((_, date) => ({ from: date - length / 2, to: date + length / 2 })),
        `${text}: ${name}`,
      ),
    ),
    button('All', showAllDates),
    button('−', zoom(2), 'Zoom out'),
    button('+', zoom(0.5), 'Zoom in'),
    button('←', pan(-0.5), 'Earlier'),
    button('→', pan(0.5), 'Later'),
  );
}
