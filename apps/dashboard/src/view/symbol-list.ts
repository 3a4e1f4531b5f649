import { formatCount, formatNumber, measuresOf } from '@driftline/present';
import { printable } from '@driftline/schema';
import type { Overview } from '../data/overview.ts';
import { byId, element, fill, typeset } from './dom.ts';

const MAX_LISTED = 100;
const FILTER_FROM = 10;

const SECONDS = { yr: 31_557_600, d: 86_400, h: 3600, min: 60 };

function formatAge(seconds: number): string {
  const [name, size] = Object.entries(SECONDS).find(([, each]) => seconds >= 2 * each) ?? ['s', 1];
  return `${Math.floor(seconds / size)} ${name}`;
}

/** What the list says of a symbol's latest estimate. */
export function overviewLine({ symbol, unit, rate, vol, forecastVol, age, stale }: Overview): HTMLElement[] {
  const measures = measuresOf(unit);
  const freshness = age === 0 ? 'current' : `${formatAge(age)} old`;
  const [name, shown] = forecastVol === null ? ['window vol', vol] : ['vol now', forecastVol];
  return [
    element('b', {}, printable(symbol)),
    element('span', {}, typeset(formatNumber(rate, measures.rate)), unit ? ` ${measures.rate.unit}` : ''),
    element(
      'small',
      {},
      shown === null ? '' : `${name} ${formatNumber(shown, measures.vol)}${unit ? ' bp' : ''}`,
    ),
    element('small', { className: stale ? 'warning' : '' }, stale ? `stale, ${formatAge(age)}` : freshness),
  ];
}

/** Names the chosen symbol above its figures, with the description that its file gave it. */
export function showHeading(symbol: string, label = ''): void {
  fill(byId('symbol'), printable(symbol));
  fill(byId('label'), printable(label));
  byId('label').hidden = label === '';
}

/** Says so if a report could not hold every symbol. */
export function warnOfOmitted(held: number, omitted: number): void {
  const words = `This report holds the first ${held} symbols and leaves out ${omitted}. Choose others with --symbol.`;
  if (omitted > 0) byId('series').prepend(element('p', { className: 'warning' }, words));
}

/** The symbols, one of which is chosen. The choice lives in the address, so that a link keeps it. */
export class SymbolList<Line extends { symbol: string; label?: string }> {
  private lines: Line[] = [];
  private chosen?: string;
  private readonly list = byId('symbols');
  private readonly filter = byId<HTMLInputElement>('filter');
  /** Buttons are reused in place, so that an update does not take the keyboard's focus away. */
  private readonly buttons: HTMLButtonElement[] = [];

  constructor(
    private readonly onChoose: (symbol: string) => void,
    private readonly describe: (line: Line) => HTMLElement[],
  ) {
    this.filter.addEventListener('input', () => this.render());
    addEventListener('hashchange', () => this.show(this.lines));
    this.list.addEventListener('keydown', (event) => {
      const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const next = this.buttons[this.buttons.indexOf(event.target as HTMLButtonElement) + step];
      next?.focus();
      next?.click();
    });
  }

  get length(): number {
    return this.lines.length;
  }

  show(lines: Line[]): void {
    this.lines = lines;
    const wanted = new URLSearchParams(location.hash.slice(1)).get('symbol');
    const symbol = (lines.find((line) => line.symbol === wanted) ?? lines.at(0))?.symbol;
    if (symbol !== undefined && symbol !== this.chosen) this.onChoose((this.chosen = symbol));
    this.render();
  }

  private render(): void {
    const query = this.filter.value.toLowerCase();
    const found = this.lines.filter(({ symbol, label = '' }) =>
      `${symbol}\n${label}`.toLowerCase().includes(query),
    );
    const listed = found.slice(0, MAX_LISTED);
    for (const spare of this.buttons.splice(listed.length)) spare.parentElement?.remove();
    const chosenAt = listed.findIndex(({ symbol }) => symbol === this.chosen);
    listed.forEach((line, index) => {
      const button = (this.buttons[index] ??= this.addButton());
      button.value = line.symbol;
      button.title = printable(line.label ? `${line.symbol}: ${line.label}` : line.symbol);
      button.ariaCurrent = String(line.symbol === this.chosen);
      button.tabIndex = index === Math.max(0, chosenAt) ? 0 : -1;
      fill(button, ...this.describe(line));
    });
    this.filter.hidden = this.lines.length < FILTER_FROM;
    const more = found.length - listed.length;
    fill(byId('unlisted'), more > 0 ? `and ${formatCount(more)} more: type to find one` : '');
  }

  private addButton(): HTMLButtonElement {
    const button = element('button', { type: 'button' });
    button.onclick = () => location.replace(`#${new URLSearchParams({ symbol: button.value })}`);
    this.list.append(element('li', {}, button));
    return button;
  }
}
