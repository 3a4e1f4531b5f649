import { formatMoment, formatSample, interpolate, type Line, measuresOf } from '@driftline/present';
import { type Part, partsOf } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { Chart } from '../charts/chart.ts';
import type { Panel } from '../charts/panel.ts';
import { timePanels } from '../charts/time-panels.ts';
import type { Series } from '../data/page-data.ts';
import { alertItems } from './alerts.ts';
import { arrange, byId, fill } from './dom.ts';
import { tile } from './figures.ts';
import { noteItems, whyAbsent } from './notes.ts';
import { showHeading } from './symbol-list.ts';
import { tableCard, tableOf, textRow } from './tables.ts';
import { watchTheme } from './theme.ts';

function describeWindow({ estimate: { window, unit }, truth }: Series): string {
  const facts = [
    `${formatMoment(window.from, ' UTC')} to ${formatMoment(window.to, ' UTC')}`,
    formatSample(window.observations, window.stepsPerYear),
    !unit && 'in the input’s own units (--unit shows basis points)',
    truth?.description,
  ];
  return facts.filter(Boolean).join(' · ');
}

/** What a simulated symbol really has for a field, at a level of the rate. */
function trueValue({ truth }: Series, field: string, level: number): number | null {
  const { alpha = null, beta = null, curve } = truth ?? {};
  const [, name] = /^(?:curve|current)\.(vol|drift)$/.exec(field) ?? [];
  if (name && curve) return interpolate(curve.rate, curve[name as 'vol' | 'drift'], level);
  return { 'drift.alpha': alpha, 'drift.beta': beta }[field] ?? null;
}

function withTruth(panel: Panel, series: Series): Panel {
  const values = panel.x.values.map((level) => trueValue(series, panel.field, level));
  const line: Line = { label: 'true', colour: 'orange', style: 'dashed', values };
  return values.some((value) => value !== null) ? { ...panel, lines: [...panel.lines, line] } : panel;
}

/** Everything about the chosen symbol. Cards are made as they are first needed, and kept by title. */
export class SeriesView {
  private readonly charts: Record<string, Chart> = {};
  private readonly tables: Record<string, HTMLElement> = {};

  constructor() {
    watchTheme(() => Object.values(this.charts).forEach((chart) => chart.rebuild()));
  }

  show(series: Series): void {
    const { estimate, points, alerts } = series;
    const { last } = estimate.level;
    const why = (field: string): string => whyAbsent(estimate, field);
    const parts = partsOf(estimate, { ...measuresOf(estimate.unit), name: 'page', last, whyAbsent: why });
    const headlines = parts.flatMap((part) => part.headlines);
    byId('message').hidden = true;
    byId('series').hidden = false;
    byId('no-history').hidden = points.length > 1;
    byId('notes-section').hidden = estimate.notes.length === 0;
    byId('alerts-section').hidden = alerts.length === 0;
    document.title = `${printable(estimate.symbol)} · Driftline`;
    showHeading(estimate.symbol, series.label);
    fill(byId('window'), describeWindow(series));
    fill(byId('figures'), ...headlines.map((each) => tile(each, trueValue(series, each.field, last))));
    fill(byId('alerts'), ...alertItems(alerts));
    fill(byId('details'), ...parts.filter(({ name }) => name !== 'alerts').flatMap(textRow));
    fill(byId('notes'), ...noteItems(estimate));
    const tables = parts.flatMap((part) => this.tableCards(part));
    arrange(byId('tables'), tables);

    // Vol through time stands under the alerts that it marks. Then one row of the latest window's charts, and the history.
    const latest: Panel[] = parts.flatMap((part) => part.charts);
    const history = timePanels(series);
    const panels = [...history.slice(0, 1), ...latest.slice(0, 2), ...history.slice(1), ...latest.slice(2)];
    const cards = panels.map((panel) => (this.charts[panel.title] ??= new Chart(panel)).card);
    arrange(byId('charts'), cards);
    for (const panel of panels) this.charts[panel.title].show(withTruth(panel, series), estimate);
  }

  private tableCards({ name, tables }: Part): HTMLElement[] {
    return tables.map((table, at) => {
      const card = (this.tables[table.title] ??= tableCard(table, at ? `${name}-${at}` : name));
      fill(card.children[1], tableOf(table));
      return card;
    });
  }
}
