import { capitalised, type Cell, type Table } from '@driftline/present';
import type { Part } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { element, typeset } from './dom.ts';

const heading = (text: string, scope: string): HTMLElement =>
  element('th', { scope }, capitalised(printable(text)));

function cellOf(cell: Cell, span: number): HTMLElement {
  const { text, detail = '', warning } = typeof cell === 'string' ? { text: cell } : cell;
  if (span > 1) return element('td', { colSpan: span }, text);
  const small = element('small', {}, typeset(detail));
  return element('td', { className: warning ? 'warning' : '' }, typeset(text), small);
}

export function tableOf({ headings, rows }: Table): HTMLElement {
  const head = element('tr', {}, ...headings.map((text) => heading(text, 'col')));
  const body = rows.map(([name, ...cells]) => {
    const spanOf = (at: number): number => (at === cells.length - 1 ? headings.length - cells.length : 1);
    return element('tr', {}, heading(name, 'row'), ...cells.map((cell, at) => cellOf(cell, spanOf(at))));
  });
  return element('table', {}, element('thead', {}, head), element('tbody', {}, ...body));
}

/** An empty card for a table. Its frame outlives the figures, and so keeps its scroll and the keyboard's focus. */
export function tableCard({ title, caption = '' }: Table, id: string): HTMLElement {
  const frame = element('div', { className: 'scroll', tabIndex: 0, role: 'group', ariaLabel: title });
  return element('section', { id }, element('h3', {}, title), frame, element('p', {}, caption));
}

/** A section's lines of text, beside its name. */
export function textRow({ name, text }: Part): HTMLElement[] {
  const lines = text.map((line) => element('dd', {}, printable(line)));
  return lines.length ? [element('dt', {}, name), ...lines] : [];
}
