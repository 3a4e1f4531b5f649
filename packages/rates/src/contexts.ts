import { keepsOf } from './plan.ts';
import type { RateWindow } from './rate-window.ts';
import type { Note } from './record/estimate.ts';
import type { Context, Feature, Inputs } from './section.ts';

/** What all the contexts of one estimate share. */
interface Reading extends Pick<Context, 'stepsPerYear' | 'stepsPerYearNow' | 'estimate'> {
  notes: Note[];
}

/**
 * Gives each section and feature its context for one estimate. Sums and features are worked out once for all of them,
 * but each sees the observations that it asked for, and no more because another did.
 */
export function contextsOf(
  source: RateWindow,
  { stepsPerYear, stepsPerYearNow, estimate, notes }: Reading,
): (input: Inputs) => Context<string> {
  const { settings, step, intraday, halfLife, events, basket } = source.setup;
  const summaries = new Map<string, unknown>();
  const features = new Map<Feature, unknown>();
  const byKeeps = new Map<number, Context<string>>();

  const sums: Context['sums'] = (statistic) => {
    let summary = summaries.get(statistic.name);
    if (!summary) summaries.set(statistic.name, (summary = source.sums(statistic)));
    return summary as ReturnType<typeof statistic.create>;
  };
  const shared: Context['shared'] = (feature) => {
    let value = features.get(feature);
    if (value === undefined && !features.has(feature))
      features.set(feature, (value = feature(contextFor(feature))));
    return value as ReturnType<typeof feature>;
  };
  const state: Context['state'] = (filter) => source.state(filter);
  const note: Context<string>['note'] = (code, field, message) => notes.push({ code, field, message });

  function contextFor(input: Inputs): Context<string> {
    const keeps = keepsOf(input, settings);
    const known = byKeeps.get(keeps);
    if (known) return known;
    const observations = source.window.count;
    const recent = source.recent(keeps);
    // The setup is spelt out, since a spread after other fields is slow.
    const context = {
      settings,
      step,
      intraday,
      halfLife,
      events,
      basket,
      stepsPerYear,
      stepsPerYearNow,
      observations,
      recent,
      estimate,
      sums,
      state,
      shared,
      note,
    };
    byKeeps.set(keeps, context);
    return context;
  }
  return contextFor;
}
