// A backtest's report: the page over scores that are written into it.
import './no-eval.ts';
import { measuresOf } from '@driftline/present';
import { printable } from '@driftline/schema';
import { backtestPanels } from './charts/backtest-panels.ts';
import { Chart } from './charts/chart.ts';
import type { BacktestedSymbol, BacktestReport } from './data/backtest-data.ts';
import { arrange, byId, element, fill } from './view/dom.ts';
import { showHeading, SymbolList, warnOfOmitted } from './view/symbol-list.ts';
import { tableCard, tableOf } from './view/tables.ts';
import { watchTheme } from './view/theme.ts';

const { title, symbols, omitted } = JSON.parse(byId('data').textContent) as BacktestReport;
/** Made as they are first needed, and kept by title. */
const charts: Record<string, Chart> = {};

function show({ symbol, label, unit, horizons }: BacktestedSymbol): void {
  byId('message').hidden = true;
  byId('series').hidden = false;
  document.title = `${printable(symbol)} · Driftline backtest`;
  showHeading(symbol, label);
  fill(byId('window'), horizons.map(({ name, sample }) => `${name}: ${sample}`).join(' · '));

  const panels = horizons.flatMap((horizon) => backtestPanels(horizon, measuresOf(unit).move));
  arrange(
    byId('charts'),
    panels.map((panel) => (charts[panel.title] ??= new Chart(panel)).card),
  );
  for (const panel of panels) charts[panel.title].show(panel, { symbol, notes: [] });

  const cards = horizons
    .flatMap(({ tables }) => tables)
    .map((table, at) => {
      const card = tableCard(table, `table-${at}`);
      fill(card.children[1], tableOf(table));
      return card;
    });
  arrange(byId('tables'), cards);
  fill(
    byId('details'),
    ...horizons.flatMap(({ name, lines }) => [
      element('dt', {}, name),
      ...lines.map((line) => element('dd', {}, line)),
    ]),
  );
}

/** The symbol, and how its shortest horizon's years were coloured. */
function listLine({ symbol, horizons: [{ years }] }: BacktestedSymbol): HTMLElement[] {
  const count = (zone: string): number =>
    years.filter(({ below, above }) => below.zone === zone || above.zone === zone).length;
  const red = count('red');
  return [
    element('b', {}, printable(symbol)),
    element('span', {}, years.length ? `${years.length} yr` : ''),
    element('small', {}, years.length ? `${count('amber')} amber` : 'nothing to score'),
    element('small', { className: red ? 'warning' : '' }, years.length ? `${red} red` : ''),
  ];
}

fill(byId('title'), `Backtest of ${printable(title)}`);
fill(byId('message'), 'The files gave no observations.');
byId('figures').hidden = true;
warnOfOmitted(symbols.length, omitted);
watchTheme(() => Object.values(charts).forEach((chart) => chart.rebuild()));
new SymbolList((chosen) => symbols.filter(({ symbol }) => symbol === chosen).forEach(show), listLine).show(
  symbols,
);
