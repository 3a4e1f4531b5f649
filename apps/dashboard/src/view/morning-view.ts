import { capitalised, formatCount, measuresOf } from '@driftline/present';
import { type MorningColumn, RECENT_STEPS } from '@driftline/rates/record';
import { curvePanels } from '../charts/curve-panels.ts';
import type { Overview } from '../data/overview.ts';
import type { Scene } from '../data/page-data.ts';
import { AlertFeed } from './alert-feed.ts';
import { button, element, fill, refill } from './dom.ts';
import { cellsOf, columns, headingsOf, lateness } from './morning-table.ts';
import { runRecord } from './record.ts';
import { Topic } from './topic.ts';

const NONE_YET = 'There are no estimates yet. A symbol needs 20 distinct times before it has one.';
const LEGEND = `Vol now is the forecast for the next 21 steps. The range runs from the 1% to the 99% quantile of the next change. Recent alerts are those of the last ${RECENT_STEPS} steps.`;

/** Those whose name, label or words hold every word of `query`. */
function matching(rows: Overview[], query: string): Overview[] {
  const words = query.toLowerCase().split(' ').filter(Boolean);
  if (words.length === 0) return rows;
  const worded = columns.filter(({ numeric }) => !numeric);
  return rows.filter((row) => {
    const measures = measuresOf(row);
    const texts = [
      row.symbol,
      row.label,
      lateness(row),
      ...worded.map((column) => column.text(row, measures)),
    ];
    const text = texts.join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Rows without a value come last either way. Without a column, the order is the given one. */
function sorted(rows: Overview[], column: MorningColumn | undefined, sign: number): Overview[] {
  if (!column) return sign > 0 ? rows : rows.toReversed();
  const keyed = rows.map((row) => ({ row, key: column.key(row, measuresOf(row)) }));
  keyed.sort(({ key: a }, { key: b }) =>
    a === null || b === null
      ? Number(a === null) - Number(b === null)
      : sign * (Number(a > b) - Number(a < b)),
  );
  return keyed.map(({ row }) => row);
}

/** A row for each symbol. It sorts and filters all of them, and lays out one page of rows at a time. */
export class MorningView {
  private rows: Overview[] = [];
  private order: { column?: MorningColumn; sign: number } = { sign: 1 };
  private page = 0;
  private readonly rowsInPage: number;
  private readonly count = element('p');
  private readonly filter = element('input', {
    type: 'search',
    placeholder: 'Filter by name, regime or alert',
    ariaLabel: 'Filter the symbols',
    oninput: () => this.turnTo(0),
  });
  private readonly headings = headingsOf((name, column) =>
    button(capitalised(name), () => this.sortBy(column)),
  );
  private readonly body = element('tbody');
  private readonly place = element('p', { role: 'status' });
  private readonly back = button('Previous', () => this.turnTo(this.page - 1));
  private readonly on = button('Next', () => this.turnTo(this.page + 1));
  private readonly pager = element('div', { className: 'controls' }, this.back, this.on, this.place);
  private readonly alerts = new AlertFeed();
  private readonly curves = new Topic();
  private readonly record = new Topic();
  readonly element = element(
    'article',
    {},
    element('div', { className: 'heading' }, element('h2', {}, 'Morning view'), this.count, this.filter),
    element(
      'div',
      { className: 'card' },
      element(
        'div',
        { className: 'scroll' },
        element(
          'table',
          { className: 'morning' },
          element('thead', {}, element('tr', {}, ...this.headings)),
          this.body,
        ),
      ),
      this.pager,
      element('p', {}, LEGEND),
    ),
    this.alerts.element,
    this.curves.element,
    this.record.element,
  );

  constructor({ rowsInPage = 50 } = {}) {
    this.rowsInPage = rowsInPage;
  }

  show(scene: Scene): void {
    const { rows, run } = scene;
    this.alerts.show(scene);
    this.rows = rows;
    const alerted = rows.filter(({ alerts }) => alerts.length > 0).length;
    const stale = rows.filter(({ status }) => status === 'stale').length;
    const facts = [
      `${formatCount(rows.length)} symbol${rows.length === 1 ? '' : 's'}`,
      `${alerted ? formatCount(alerted) : 'none'} with recent alerts`,
      stale && `${formatCount(stale)} stale`,
    ];
    fill(this.count, rows.length ? facts.filter(Boolean).join(' · ') : NONE_YET);
    this.record.show({ title: 'Record', facts: runRecord(run) });
    this.turnTo(this.page);
  }

  /** Numbers and alerts go from the largest first, as that is what one looks for. */
  private sortBy(column?: MorningColumn): void {
    const first = !column || ['regime', 'smile'].includes(column.heading) ? 1 : -1;
    this.order = { column, sign: column === this.order.column ? -this.order.sign : first };
    this.turnTo(0);
  }

  private turnTo(page: number): void {
    const { column, sign } = this.order;
    const found = matching(this.rows, this.filter.value);
    const size = Math.min(this.rowsInPage, found.length || 1);
    this.page = Math.max(0, Math.min(page, Math.ceil(found.length / size) - 1));
    const start = this.page * size;
    const listed = sorted(found, column, sign).slice(start, start + size);
    refill(
      this.body,
      listed.map((row) => element('tr', {}, ...cellsOf(row))),
    );

    const sortedAt = column ? columns.indexOf(column) + 1 : 0;
    this.headings.forEach(
      (heading, at) => (heading.ariaSort = at === sortedAt ? (sign > 0 ? 'ascending' : 'descending') : null),
    );
    const [first, last, all] = [start + 1, start + listed.length, found.length].map(formatCount);
    fill(this.place, found.length ? `${first} to ${last} of ${all}` : 'No symbol matches.');
    this.pager.hidden = listed.length === this.rows.length;
    this.back.disabled = start === 0;
    this.on.disabled = start + size >= found.length;
    this.curves.show({ title: 'By tenor', panels: curvePanels(found) });
  }
}
