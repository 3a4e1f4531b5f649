import { DAY } from '@driftline/core';
import { type Figures, type RateWindow, readFigures } from '@driftline/rates';
import { type Estimate, weightingOf } from '@driftline/rates/record';
import { formatTime } from '@driftline/schema';
import { silentMembers } from './basket/silent-members.ts';
import { TIME } from './history/history.ts';
import { withRestated } from './history/restated-alert.ts';
import type { SymbolConfig } from './options.ts';
import { yearOf } from './pace.ts';
import type { SeriesState } from './series.ts';
import { windowNotes } from './window-notes.ts';

/** What an estimate is made from. */
export interface EstimateSource {
  symbol: string;
  config: SymbolConfig;
  rates: RateWindow;
  state: Readonly<SeriesState>;
}

/** The record of a series as it stands, under its present `sequence`. */
export function estimateOf({ symbol, config, rates, state }: EstimateSource, final: boolean): Estimate {
  const { rows, count: observations, firstTime } = rates.window;
  const { halfLife, basket } = rates.setup;
  const { stepsPerYear, stepsPerYearNow, pace } = yearOf(rates, state, config.settings);
  const figures = readFigures(rates, { stepsPerYear, stepsPerYearNow, containErrors: true });
  figures.notes.push(...windowNotes(config.settings.window, state, pace));
  if (basket) figures.notes.push(...silentMembers(rates, state.unvalued?.members));
  if (state.skipped !== undefined) dropAlertsThrough(figures, state.skipped);
  if (state.restated && config.plan.fields.includes('alerts'))
    figures.alerts = withRestated(figures.alerts ?? [], state.restated);

  const to = formatTime(rows.at(rows.end - 1, TIME));
  const window: Estimate['window'] = {
    from: formatTime(firstTime as number),
    to,
    observations,
    stepsPerYear,
  };
  if (halfLife) window.halfLife = halfLife / (365.25 * DAY);
  const head = {
    version: 1 as const,
    symbol,
    time: state.unvalued ? formatTime(state.unvalued.time) : to,
    sequence: state.sequence,
    config: config.hash,
    final,
    unit: figures.notes.some(({ code }) => code === 'wrong-unit') ? null : (config.settings.unit ?? null),
  };
  const weighting = basket && weightingOf(basket.weights);
  return Object.assign(head, weighting ? { weighting, window } : { window }, figures);
}

/** Takes out the alerts up to `time`, which estimates that were never made would have carried. */
function dropAlertsThrough(figures: Figures, time: number): void {
  const later = figures.alerts?.filter((alert) => Date.parse(alert.time) > time);
  if (later?.length === figures.alerts?.length) return;
  figures.alerts = later;
  // Those that were cut were older still.
  figures.notes = figures.notes.filter(({ code }) => code !== 'alerts-cut');
}
