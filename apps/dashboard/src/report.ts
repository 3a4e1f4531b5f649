// The report: the page over data that is written into it.
import './no-eval.ts';
import type { Report } from './data/page-data.ts';
import { withLatest } from './data/point.ts';
import { byId, fill } from './view/dom.ts';
import { SeriesView } from './view/series-view.ts';
import { overviewLine, SymbolList, warnOfOmitted } from './view/symbol-list.ts';

const { title, overview, series, omitted } = JSON.parse(byId('data').textContent) as Report;
const labels = new Map(series.map(({ estimate, label }) => [estimate.symbol, label]));
const view = new SeriesView();

fill(byId('title'), title ?? '');
fill(byId('message'), 'The replay gave no estimates.');
warnOfOmitted(series.length, omitted);

new SymbolList((symbol) => {
  const chosen = series.find(({ estimate }) => estimate.symbol === symbol);
  if (chosen) view.show({ ...chosen, points: withLatest(chosen.points, chosen.estimate) });
}, overviewLine).show(overview.map((line) => ({ ...line, label: labels.get(line.symbol) })));
