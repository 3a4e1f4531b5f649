import { capitalised, type Cell, type Table } from '@driftline/present';
import { printable } from '@driftline/schema';
import { element, fill, typeset } from './dom.ts';

const asObject = (cell: Cell): Exclude<Cell, string> => (typeof cell === 'string' ? { text: cell } : cell);
const detailOf = (detail = ''): HTMLElement => element('small', { className: 'line' }, typeset(detail));

function heading(cell: Cell, scope: string): HTMLElement {
  const { text, detail } = asObject(cell);
  return element('th', { scope }, printable(text), detailOf(detail));
}

function cellOf(given: Cell, span: number): HTMLElement {
  const { text, detail, warning, shade } = asObject(given);
  if (span > 1) return element('td', { colSpan: span }, typeset(text));
  const cell = element('td', { className: warning ? 'warning' : '' }, typeset(text), detailOf(detail));
  if (shade)
    cell.style.background = `color-mix(in srgb, var(--${shade > 0 ? 'blue' : 'orange'}) ${Math.round(40 * shade ** 2)}%, transparent)`;
  return cell;
}

function tableOf({ headings, rows }: Table): HTMLElement {
  const head = element(
    'tr',
    {},
    ...headings.map((text, at) => heading(at ? text : capitalised(text), 'col')),
  );
  const body = rows.map(([name, ...cells]) => {
    const spanOf = (at: number): number => (at === cells.length - 1 ? headings.length - cells.length : 1);
    return element('tr', {}, heading(name, 'row'), ...cells.map((cell, at) => cellOf(cell, spanOf(at))));
  });
  return element('table', {}, element('thead', {}, head), element('tbody', {}, ...body));
}

/** A table on the page. Its frame outlives the figures, and so keeps its scroll and the keyboard's focus. */
export class TableCard {
  private readonly title = element('h4');
  private readonly frame = element('div', { className: 'scroll', tabIndex: 0, role: 'group' });
  private readonly caption = element('p');
  private readonly card = element('div', { className: 'card table' }, this.title, this.frame, this.caption);

  show(table: Table): HTMLElement {
    this.frame.ariaLabel = table.title;
    fill(this.title, table.title);
    fill(this.frame, tableOf(table));
    fill(this.caption, table.caption ?? '');
    return this.card;
  }
}
