// The report: the page over data that is written into it.
import './no-eval.ts';
import type { Report } from './data/page-data.ts';
import { withLatest } from './data/point.ts';
import { byId, element, fill } from './view/dom.ts';
import { SeriesView } from './view/series-view.ts';
import { SymbolList } from './view/symbol-list.ts';

const { title, overview, series, omitted } = JSON.parse(byId('data').textContent) as Report;
const view = new SeriesView();

fill(byId('title'), title ?? '');
fill(byId('message'), 'The replay gave no estimates.');
if (omitted > 0) {
  const words = `This report holds the first ${series.length} symbols and leaves out ${omitted}. Choose others with --symbol.`;
  byId('series').prepend(element('p', { className: 'warning' }, words));
}

new SymbolList((symbol) => {
  const chosen = series.find(({ estimate }) => estimate.symbol === symbol);
  if (chosen) view.show({ ...chosen, points: withLatest(chosen.points, chosen.estimate) });
}).show(overview);
