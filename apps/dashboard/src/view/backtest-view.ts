import { measuresOf } from '@driftline/present';
import { printable } from '@driftline/schema';
import { backtestPanels } from '../charts/backtest-panels.ts';
import { unknownSymbol } from '../data/absence.ts';
import type { Address } from '../data/address.ts';
import type { BacktestedSymbol } from '../data/backtest-data.ts';
import { element, fill } from './dom.ts';
import { symbolHeading } from './heading.ts';
import { linkTo } from './navigation.ts';
import { rangeButtons } from './range-buttons.ts';
import { type Contents, showTopics, type Topic } from './topic.ts';

/** The symbol, and how its shortest horizon's years were coloured. */
function listLine({ symbol, horizons: [{ years }] }: BacktestedSymbol): HTMLElement {
  const [amber, red] = ['amber', 'red'].map(
    (zone) => years.filter(({ below, above }) => below.zone === zone || above.zone === zone).length,
  );
  const score = years.length ? `${years.length} years: ${amber} amber, ${red} red` : 'nothing to score';
  return element(
    'li',
    { className: 'card' },
    linkTo({ symbol }, printable(symbol)),
    element('small', { className: red ? 'line warning' : 'line' }, score),
  );
}

export function scoreboard(symbols: BacktestedSymbol[]): HTMLElement {
  if (symbols.length === 0) return element('p', {}, 'The files gave no observations.');
  return element(
    'nav',
    { ariaLabel: 'Symbols' },
    element('ul', { className: 'scoreboard' }, ...symbols.map(listLine)),
  );
}

/** One symbol's scores, horizon by horizon. */
export class BacktestView {
  private readonly topics = new Map<string, Topic>();
  private readonly heading = element('div', { className: 'heading' });
  private readonly body = element('div', { className: 'topics' });
  private whole = { from: 0, to: 0 };
  private readonly range = element(
    'div',
    { className: 'controls' },
    rangeButtons(() => this.whole),
  );
  readonly element = element('article', {}, this.heading, this.range, this.body);

  show(symbol: string, scored: BacktestedSymbol | undefined, address: Address): void {
    const { label, unit = null, weighting, horizons = [] } = scored ?? {};
    fill(this.heading, ...symbolHeading(symbol, label, scored ? [] : [unknownSymbol(symbol)]));
    const [first, last] = [0, -1].map((at) => horizons.at(0)?.marks.at(at)?.[0] ?? 0);
    this.whole = { from: first, to: last };
    this.range.hidden = first === last;
    const contents = horizons.map((horizon): Contents => ({
      title: `${horizon.name} ahead`,
      panels: backtestPanels(horizon, measuresOf({ unit, weighting }).move, address),
      tables: horizon.tables,
      text: [horizon.sample, ...horizon.lines],
    }));
    showTopics(this.body, this.topics, contents, symbol);
  }
}
