import { noteCut } from './features/history.ts';
import { namingHalfLife } from './half-life-notes.ts';
import { fieldsOf, keepsOf } from './plan.ts';
import type { RateWindow } from './rate-window.ts';
import { emptyOf } from './record/declaration.ts';
import { type Figures, type Note, sectionFields } from './record/estimate.ts';
import type { Context, Inputs, Section } from './section.ts';
import { copyOf } from './plain-data.ts';

const EMPTY = Object.entries(sectionFields).map(([field, type]) => [field, emptyOf(type)] as const);

export interface ReadOptions {
  stepsPerYear: number;
  /** Default: the same. */
  stepsPerYearNow?: number;
  /**
   * Turns a section's exception into a note. A service wants that: the same window would fail again after a restart,
   * and stop every other symbol with it.
   */
  containErrors?: boolean;
}

/** Reads the planned sections off a window. */
export function readFigures(
  source: RateWindow,
  { stepsPerYear, stepsPerYearNow = stepsPerYear, containErrors }: ReadOptions,
): Figures {
  const { plan, setup, window } = source;
  const notes: Note[] = [];
  const estimate: Record<string, unknown> = {};
  const found = new Map<unknown, unknown>();
  const once = <Value>(key: unknown, find: () => Value): Value => {
    let value = found.get(key) as Value | undefined;
    if (value === undefined) found.set(key, (value = find()));
    return value;
  };
  // Each section and feature sees the observations that it asked for, and no more because another did.
  const contextFor = (input: Inputs): Context<string> => {
    const keeps = keepsOf(input, setup.settings);
    return once(keeps, () => ({
      stepsPerYear,
      stepsPerYearNow,
      observations: window.count,
      recent: source.recent(keeps),
      estimate,
      sums: (statistic) => once(statistic.name, () => source.sums(statistic)),
      state: (filter) => source.state(filter),
      shared: (feature) => once(feature, () => feature(contextFor(feature))),
      note: (code, field, message) => notes.push({ code, field, message }),
      ...setup,
    }));
  };

  for (const section of plan.sections) {
    try {
      Object.assign(estimate, section.read(contextFor(section)));
      if (!window.sliding) noteLateStart(source, section, contextFor(section));
    } catch (error) {
      if (!containErrors) throw error;
      const message = `A section failed and is left out (${fieldsOf(section).join(', ')}): ${(error as Error).message}`;
      notes.push({ code: 'internal-error', field: 'estimate', message });
    }
  }
  source.release();

  const isHidden = (field: string): boolean => field in sectionFields && !plan.fields.includes(field);
  const figures: Record<string, unknown> = {};
  for (const [field, empty] of EMPTY) {
    const value = field in estimate && !isHidden(field) ? estimate[field] : copyOf(empty);
    if (value !== undefined) figures[field] = value;
  }
  for (const field in estimate) if (!(field in sectionFields)) figures[field] = estimate[field];
  if (setup.settings.only) figures.only = plan.fields;
  // A note on one field of a section may be the reason for another's null.
  const isUnseen = ({ field }: Note): boolean => {
    const [top] = field.split('.');
    return (plan.sections.map(fieldsOf).find((fields) => fields.includes(top)) ?? [top]).every(isHidden);
  };
  const seen = setup.settings.only ? notes.filter((note) => !isUnseen(note)) : notes;
  figures.notes = namingHalfLife(seen, contextFor({}));
  return figures as Figures;
}

/** Says so if a section rests on a statistic that was added after the window had let rows go. */
function noteLateStart(source: RateWindow, section: Section, context: Context): void {
  const { rows, halfLife = Infinity } = source.window;
  const statistics = (source.plan.inputs.get(section) ?? []).flatMap(
    (input) => input.statistics?.(context) ?? [],
  );
  const [start] = statistics
    .flatMap((statistic) => source.startOf(statistic) ?? [])
    .sort((a, b) => b.row - a.row);
  if (!start) return;
  const weight = 2 ** ((start.time - rows.at(rows.end - 1, 0)) / halfLife);
  for (const field of fieldsOf(section)) noteCut(context, field, { count: rows.end - start.row, weight });
}
