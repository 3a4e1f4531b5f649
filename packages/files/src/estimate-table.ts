import {
  type Asked,
  type Column,
  columnsOf,
  declarations,
  type Estimate,
  estimateSchema,
  isComputed,
} from '@driftline/rates/record';
import * as z from 'zod';

const SHAPE: z.ZodRawShape = estimateSchema.omit({ only: true }).shape;
const USUAL_PARAMS = ['alpha', 'beta', 'sigma', 'gamma'];

/**
 * Estimates as rows of a table. The columns follow from the sections and models that the first estimate was asked for,
 * and from its kind of clock, never from its figures. So a null is an empty cell, and the header holds for the whole run.
 */
export class EstimateTable {
  /** The cells of the first row, once there is one. */
  header: Column[] = [];
  private first?: Estimate;
  private names = new Set<string>();

  private readonly asked: Asked;

  constructor(asked: Partial<Asked> = {}) {
    this.asked = { paramsOf: () => USUAL_PARAMS, ...asked };
  }

  /** The estimate's values, in the order of the header. */
  row(given: Estimate): unknown[] {
    const estimate = this.asked.hasBasket
      ? { basket: null, ...given, only: given.only && [...given.only, 'basket'] }
      : given;
    const columns = this.columnsIn(estimate);
    if (!this.first) {
      this.first = estimate;
      this.header = [...columns, ['other', undefined, z.object()]];
      this.names = new Set(this.header.map(([name]) => name));
    }
    const cells = new Map(columns.map(([name, value]) => [name, value]));
    const homeless = [...cells].filter(([name]) => !this.names.has(name));
    cells.set('other', beyond(this.first, estimate, homeless));
    return this.header.map(([name]) => cells.get(name));
  }

  private columnsIn(estimate: Estimate): Column[] {
    const notes = estimate.notes.map(({ field, code }) => `${field}:${code}`).join(' ');
    const own: Record<string, Column[]> = { notes: [['notes', notes]] };
    for (const section of declarations)
      if (Object.keys(section.fields).some((field) => field in estimate))
        Object.assign(own, section.columns?.(estimate, { ...this.asked, hasUnit: Boolean(estimate.unit) }));
    return Object.entries(SHAPE)
      .filter(([field]) => hasColumns(estimate, field))
      .flatMap(([field, type]) => own[field] ?? columnsOf(type, field, estimate[field as keyof Estimate]));
  }
}

/** A field that only some symbols have gets columns with the rest of its section. */
function hasColumns(estimate: Estimate, field: string): boolean {
  const section = declarations.find(({ fields }) => field in fields)?.fields ?? { [field]: true };
  return (
    field in SHAPE && isComputed(estimate, field) && Object.keys(section).some((each) => each in estimate)
  );
}

/** The fields, entries of a record and other cells that have no columns, as when a symbol has options of its own. */
function beyond(first: Estimate, estimate: Estimate, homeless: Column[]): object | undefined {
  const computed = Object.entries(estimate).filter(
    ([field]) => field !== 'only' && isComputed(estimate, field),
  );
  const others: Column[] = computed.filter(([field]) => !hasColumns(first, field));
  for (const [field, value] of computed)
    if (SHAPE[field] instanceof z.ZodRecord && hasColumns(first, field))
      for (const [key, entry] of Object.entries(value as object))
        if (!(key in (first[field as keyof Estimate] as object))) others.push([`${field}.${key}`, entry]);
  const isTold = (name: string): boolean => others.some(([path]) => `${name}.`.startsWith(`${path}.`));
  others.push(...homeless.filter(([name, value]) => value != null && !isTold(name)));
  return others.length > 0 ? (Object.fromEntries(others) as object) : undefined;
}
