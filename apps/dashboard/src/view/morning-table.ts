// The cells of the morning view, which a comparison shows too.
import { formatMoment, measuresOf } from '@driftline/present';
import { type MorningColumn, morningColumns, type MorningRow } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import type { Address } from '../data/address.ts';
import type { Overview } from '../data/overview.ts';
import { element, typeset } from './dom.ts';
import { linkTo } from './navigation.ts';

type Row = MorningRow & Partial<Overview>;

const SECONDS = { years: 31_557_600, days: 86_400, hours: 3600, minutes: 60 };

function formatAge(seconds: number): string {
  const [name, size] = Object.entries(SECONDS).find(([, each]) => seconds >= 2 * each) ?? ['seconds', 1];
  return `${Math.floor(seconds / size)} ${name}`;
}

/** Why a row's figures are not those of now, if its source has later ones or should have. */
export function lateness({ status, stale, age = 0 }: Partial<Overview>): string {
  if (status === 'stale') return `stale, ${formatAge(age)} old`;
  return status === 'finished' && stale ? `ends ${formatAge(age)} early` : '';
}

/** The shared columns, and the time that the row is for. */
export const columns: MorningColumn[] = [
  ...morningColumns,
  {
    heading: 'as of, UTC',
    numeric: true,
    text: ({ time }) => formatMoment(time),
    key: ({ time }) => Date.parse(time),
  },
];

function withSmallUnit(text: string): (Node | string)[] {
  const [, number = text, unit] = /^(.*\d) ((?:bp|units)\b.*)$/.exec(text) ?? [];
  return [typeset(number), ...(unit ? [' ', element('small', {}, unit)] : [])];
}

/** A row's cells. Its name links to its page, at the date and range of `address`. */
export function cellsOf(row: Row, address: Address = {}): HTMLElement[] {
  const measures = measuresOf(row);
  const cells = columns.map((column) => {
    const text = printable(column.text(row, measures));
    const cell = element('td', { className: column.numeric ? '' : 'words' });
    cell.dataset.heading = column.heading;
    if (column.numeric) cell.append(...withSmallUnit(text));
    else cell.append(text && /alerts/.test(column.heading) ? element('mark', {}, text) : text);
    return cell;
  });
  const late = lateness(row);
  if (late) cells[cells.length - 1].append(element('small', { className: 'warning line' }, late));
  const label = row.label ? [element('small', { className: 'line' }, printable(row.label))] : [];
  const link = linkTo({ ...address, symbol: row.symbol, compare: [] });
  return [element('th', { scope: 'row' }, link, ...label), ...cells];
}

/** The heading of each column, the symbol's first, around what `content` makes of its name. */
export function headingsOf(content: (name: string, column?: MorningColumn) => Node | string): HTMLElement[] {
  return [undefined, ...columns].map((column) =>
    element(
      'th',
      { scope: 'col', className: column?.numeric ? '' : 'words' },
      content(column?.heading ?? 'symbol', column),
    ),
  );
}
