import { capitalised } from '@driftline/present';
import { morningRow } from '@driftline/rates/record';
import { quote } from '@driftline/schema';
import { alikeIn, comparedPanels } from '../charts/compared-panels.ts';
import type { Address } from '../data/address.ts';
import type { Scene } from '../data/page-data.ts';
import { element, refill } from './dom.ts';
import { cellsOf, headingsOf } from './morning-table.ts';
import type { Contents } from './topic.ts';

/** A symbol beside others: their rows as of the chosen date, and their charts on shared axes. */
export class Comparison {
  private readonly body = element('tbody');
  private readonly head = element('thead', {}, element('tr', {}, ...headingsOf(capitalised)));
  private readonly card = element(
    'div',
    { className: 'card whole' },
    element('div', { className: 'scroll' }, element('table', { className: 'morning' }, this.head, this.body)),
  );

  contents(address: Address, scene: Scene): Contents[] {
    if (scene.series.size < 2) return [];
    const asked = [...scene.series.values()];
    const found = asked.filter((series) => typeof series !== 'string');
    const rows = found.map(({ estimate, label, recent }) => morningRow(estimate, { label, alerts: recent }));
    refill(
      this.body,
      rows.map((row) => element('tr', {}, ...cellsOf(row, address))),
    );
    const alike = alikeIn('rate', found);
    const unlike = found.filter((series) => !alike.includes(series));
    return [
      {
        title: 'Compared',
        panels: [this.card, ...comparedPanels(found, address)],
        notes: [
          ...asked.filter((series) => typeof series === 'string'),
          ...unlike.map(
            ({ estimate }) => `${quote(estimate.symbol)} has another unit, so not every chart can show it`,
          ),
        ],
      },
    ];
  }
}
