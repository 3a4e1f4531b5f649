import { printable } from '@driftline/schema/errors';
import { Chart } from '../charts/chart.ts';
import { durationPanel } from '../charts/duration-panel.ts';
import { heatMap } from '../charts/heat-map.ts';
import { driftPanel, smilePanel } from '../charts/level-panels.ts';
import { impliedSmilePanel, yieldPanel } from '../charts/pricing-panels.ts';
import { betaPanel, regimePanel, volPanel } from '../charts/time-panels.ts';
import type { Series } from '../data/page-data.ts';
import { byId, fill } from './dom.ts';
import { figureTiles } from './figures.ts';
import { formatMoment } from './format.ts';
import { noteItems } from './notes.ts';
import { modelTable, regimeTable } from './tables.ts';
import { watchTheme } from './theme.ts';

const panels = [
  smilePanel,
  driftPanel,
  heatMap,
  volPanel,
  betaPanel,
  regimePanel,
  yieldPanel,
  impliedSmilePanel,
  durationPanel,
];

function describeWindow({ estimate: { window, unit }, truth }: Series): string {
  const count = (value: number): string => Math.round(value).toLocaleString('en');
  return [
    `${formatMoment(window.from)} to ${formatMoment(window.to)}`,
    `${count(window.observations)} observations, ${count(window.stepsPerYear)} a year`,
    !unit && 'in the input’s own units (--unit shows basis points)',
    truth?.description,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Everything about the chosen symbol. */
export class SeriesView {
  private readonly charts = panels.map((panel) => new Chart(byId('charts'), panel));

  constructor() {
    watchTheme(() => this.charts.forEach((chart) => chart.rebuild()));
  }

  show(series: Series): void {
    const { estimate, points } = series;
    byId('message').hidden = true;
    byId('series').hidden = false;
    byId('no-history').hidden = points.length > 1;
    byId('notes-section').hidden = estimate.notes.length === 0;
    document.title = `${printable(estimate.symbol)} · Driftline`;
    fill(byId('symbol'), printable(estimate.symbol));
    fill(byId('window'), describeWindow(series));
    fill(byId('figures'), ...figureTiles(series));
    fill(byId('models'), modelTable(estimate));
    fill(byId('regimes'), regimeTable(estimate));
    fill(byId('notes'), ...noteItems(estimate));
    for (const chart of this.charts) chart.show(series);
  }
}
