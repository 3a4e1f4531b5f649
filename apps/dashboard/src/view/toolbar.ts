import { formatTime, printable } from '@driftline/schema';
import { type Address, dateFor, isIntraday, MOST_COMPARED, parseMoment } from '../data/address.ts';
import type { Scene, Series } from '../data/page-data.ts';
import { button, element, fill } from './dom.ts';
import { currentAddress, go, linkTo } from './navigation.ts';
import { rangeButtons } from './range-buttons.ts';

/** Offers `symbols`. They are made only when they change, since there may be thousands, and the list may be open. */
function offer(select: HTMLSelectElement, prompt: string, symbols: string[]): void {
  const key = JSON.stringify(symbols);
  if (select.dataset.offered === key) return;
  select.dataset.offered = key;
  const options = symbols.map((value) => element('option', { value }, printable(value)));
  select.replaceChildren(element('option', { value: '', disabled: true }, prompt), ...options);
  select.value = '';
}

/** The controls of a symbol's page: which symbol, as of when, over what range, and beside which others. */
export class Toolbar {
  private series?: Series;
  /** The address's date, as the field last had it. */
  private entered?: number;
  private readonly symbol = element('select', {
    ariaLabel: 'Symbol',
    onchange: () => go({ symbol: this.symbol.value }),
  });
  private readonly date = element('input', { step: '1', onchange: () => this.enterDate() });
  private readonly previous = button('‹', () => this.pick(this.series?.previous), 'The estimate before');
  private readonly next = button('›', () => this.pick(this.series?.next), 'The estimate after');
  private readonly latest = button('Latest', () => go({ date: undefined }));
  private readonly range = rangeButtons(() => (this.series as Series).span);
  private readonly other = element('select', { ariaLabel: 'Compare with', onchange: () => this.compare() });
  private readonly compared = element('div', { className: 'controls' });
  readonly element = element(
    'nav',
    { className: 'controls', ariaLabel: 'Symbol, date and range' },
    element('div', { className: 'controls' }, linkTo({}, '← Morning view'), this.symbol),
    element(
      'div',
      { className: 'controls' },
      element('label', {}, 'As of ', this.date),
      element('div', { className: 'group' }, this.previous, this.next, this.latest),
    ),
    this.range,
    this.other,
    this.compared,
  );

  show({ symbol = '', date, compare = [] }: Address, { rows, series }: Scene): void {
    const found = series.get(symbol);
    this.series = typeof found === 'string' ? undefined : found;
    const symbols = rows.map((row) => row.symbol);
    offer(this.symbol, 'Choose a symbol', symbols);
    offer(this.other, 'Compare with…', symbols);
    this.symbol.value = symbols.includes(symbol) ? symbol : '';
    this.other.hidden = symbols.length < 2 || compare.length >= MOST_COMPARED;
    const remove = (other: string): HTMLElement => {
      const link = linkTo(
        { ...currentAddress(), compare: compare.filter((each) => each !== other) },
        `${printable(other)} ×`,
      );
      return Object.assign(link, { className: 'chip', ariaLabel: `Stop comparing with ${printable(other)}` });
    };
    fill(this.compared, ...compare.map(remove));

    const { estimate, previous, next, span } = this.series ?? {};
    this.range.hidden = span?.from === span?.to;
    this.previous.disabled = previous === undefined;
    this.next.disabled = next === undefined;
    this.latest.disabled = date === undefined;
    if (document.activeElement === this.date && date === this.entered) return; // the reader is typing
    this.entered = date;
    const hasClock = estimate !== undefined && isIntraday(estimate);
    const shown = date === undefined ? (estimate?.time ?? '') : formatTime(date);
    Object.assign(this.date, {
      type: hasClock ? 'datetime-local' : 'date',
      min: hasClock ? '1000-01-01T00:00' : '1000-01-01',
      value: shown.slice(0, hasClock ? 19 : 10),
    });
  }

  private pick(time?: number): void {
    if (this.series && time !== undefined) go({ date: dateFor(time, this.series.estimate) });
  }

  /** A year that is half typed lies before the field's `min`. */
  private enterDate(): void {
    const { value, validity, type } = this.date;
    if (!validity.valid) return;
    this.entered = parseMoment('date', type === 'date' ? value : `${value}Z`);
    go({ date: this.entered });
  }

  private compare(): void {
    go({ compare: [...(currentAddress().compare ?? []), this.other.value] });
    this.other.value = '';
  }
}
