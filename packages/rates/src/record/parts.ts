import { formatNumber, type Headline, type Medium, type Shown } from '@driftline/present';
import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { declarations, type Estimate, sectionFields } from './estimate.ts';

/** What is shown of one section, under the name of its first field. */
export type Part = Required<Shown> & { name: string; topic: string; fields: string[] };

/** Whether a field, or a path within one, was computed: `--only` leaves the others empty. */
export function isComputed({ only }: Estimate, path: string): boolean {
  const [field] = path.split('.');
  return !only || only.includes(field) || !Object.hasOwn(sectionFields, field);
}

/** The views of the sections that an estimate holds, in the record's order. */
export function partsOf(estimate: Estimate, place: Omit<Medium, 'unit' | 'last' | 'stepsPerYear'>): Part[] {
  const { unit, level, window } = estimate;
  const medium = { ...place, unit, last: level.last, stepsPerYear: window.stepsPerYear };
  const values: Record<string, unknown> = estimate;
  const isHeld = (path: string): boolean => path.split('.')[0] in estimate && isComputed(estimate, path);
  return declarations.flatMap((section) => {
    const held = Object.keys(section.fields).filter(isHeld);
    if (held.length === 0) return [];
    const [name] = held;
    const shown = section.view?.(values, medium) ?? plainView(held, values, section.fields[name]);
    const { equation = '', subjects = {}, headlines = [], tables = [], charts = [] } = shown;
    const isSilent = Object.keys(shown).length === 0 && values[name] === null;
    return {
      name,
      topic: section.topic ?? name,
      fields: held,
      equation,
      subjects,
      headlines: headlines.filter(({ field }) => isHeld(field)),
      text: isSilent ? [medium.whyAbsent(name)] : (shown.text ?? []),
      tables,
      charts: charts.filter(({ field }) => isHeld(field)),
    };
  });
}

/** For a section with no view of its own: its description, a headline for each figure, and a line for anything else. */
function plainView(fields: string[], values: Record<string, unknown>, type: z.core.$ZodType): Shown {
  const headlines: Headline[] = [];
  const text = [z.globalRegistry.get(type)?.description ?? []].flat();
  const word = (value: unknown): string =>
    value === null || (typeof value === 'number' && value % 1) ? formatNumber(value) : `${value as string}`;
  function visit(field: string, value: unknown): void {
    const figure = figureSchema.nullable().safeParse(value).data;
    const items: unknown[] = [value].flat();
    if (figure !== undefined) headlines.push({ label: field, field, value: figure });
    else if (!items.some((item) => item instanceof Object))
      text.push(`${field}: ${items.map(word).join(', ')}`);
    else for (const [key, inner] of Object.entries(value as object)) visit(`${field}.${key}`, inner);
  }
  for (const field of fields) visit(field, values[field]);
  return { headlines, text };
}
