// A backtest's report: the page over scores that are written into it.
import './no-eval.ts';
import { printable } from '@driftline/schema';
import type { BacktestReport } from './data/backtest-data.ts';
import { BacktestView, scoreboard } from './view/backtest-view.ts';
import { arrange, byId, fill } from './view/dom.ts';
import { followAddress } from './view/navigation.ts';
import { onPrint } from './view/paper.ts';
import { runRecord } from './view/record.ts';
import { sourcesInWords, warnOfOmitted } from './view/status.ts';
import { watchTheme } from './view/theme.ts';
import { Topic } from './view/topic.ts';

const { run, symbols, omitted } = JSON.parse(byId('data').textContent) as BacktestReport;

/** Puts the list of symbols and the run's record around `views`. */
function framed(views: BacktestView[]): HTMLElement[] {
  const record = new Topic();
  record.show({ title: 'Record', facts: runRecord(run) });
  return [scoreboard(symbols), ...views.map((view) => view.element), record.element];
}

fill(byId('title'), `Backtest of ${sourcesInWords(run)}`);
warnOfOmitted(symbols.length, omitted);
watchTheme();

const view = new BacktestView();
arrange(byId('content'), framed([view]));
followAddress((address) => {
  const symbol = address.symbol ?? symbols.at(0)?.symbol;
  if (symbol === undefined) return;
  document.title = `${printable(symbol)} · Driftline backtest`;
  view.show(
    symbol,
    symbols.find((each) => each.symbol === symbol),
    address,
  );
});

onPrint((paper) => {
  const views = symbols.map(() => new BacktestView());
  paper.append(...framed(views));
  symbols.forEach((each, at) => views[at].show(each.symbol, each, {}));
});
