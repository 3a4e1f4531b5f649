import { contextsOf } from './contexts.ts';
import { noteCut } from './features/history.ts';
import { namingHalfLife } from './half-life-notes.ts';
import { fieldsOf } from './plan.ts';
import type { RateWindow } from './rate-window.ts';
import { emptyOf } from './record/declaration.ts';
import { type Figures, type Note, sectionFields } from './record/estimate.ts';
import type { Context, Section } from './section.ts';
import { copyOf } from './plain-data.ts';

const EMPTY = Object.entries(sectionFields).map(([field, type]) => ({ field, empty: emptyOf(type) }));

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
  const contextFor = contextsOf(source, { stepsPerYear, stepsPerYearNow, estimate, notes });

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

  const { only } = setup.settings;
  const figures: Record<string, unknown> = {};
  for (const { field, empty } of EMPTY) {
    const found = only && !plan.fields.includes(field) ? undefined : estimate[field];
    const value = found === undefined ? copyOf(empty) : found;
    if (value !== undefined) figures[field] = value;
  }
  for (const field in estimate) if (!(field in sectionFields)) figures[field] = estimate[field];
  if (only) figures.only = plan.fields;
  const seen = only ? notes.filter(({ field }) => !plan.unnoted.has(field.split('.', 1)[0])) : notes;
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
