import {
  type Asked,
  type Column,
  columnsOf,
  type Declaration,
  declarations,
  type Estimate,
  estimateSchema,
  isComputed,
} from '@driftline/rates/record';
import * as z from 'zod';

const SHAPE: z.ZodRawShape = estimateSchema.omit({ only: true }).shape;
const USUAL_PARAMS = ['alpha', 'beta', 'sigma', 'gamma'];

/** What follows from which fields an estimate has. */
interface Layout {
  /** The fields that it has cells for, and the sections that they belong to. */
  fields: string[];
  sections: Declaration[];
  /** Its computed fields that the header lacks. */
  extraFields: string[];
  /** Its records, such as `models`, which may have entries that the header lacks. */
  records: string[];
}

/**
 * Estimates as rows of a table. The columns follow from the sections and models that the first estimate was asked for,
 * never from its figures. So a null is an empty cell, and the header holds for the whole run.
 */
export class EstimateTable {
  /** The cells of the first row, once there is one. */
  header: Column[] = [];
  private first?: Estimate;
  private names = new Set<string>();
  /** By the names of an estimate's fields and of those computed, which few runs vary. */
  private readonly layouts = new Map<string, Layout>();

  private readonly asked: Asked;

  constructor(asked: Partial<Asked> = {}) {
    this.asked = { paramsOf: () => USUAL_PARAMS, ...asked };
  }

  /** The estimate's values, in the order of the header. */
  row(given: Estimate): unknown[] {
    const estimate = this.asked.hasBasket
      ? { basket: null, ...given, only: given.only && [...given.only, 'basket'] }
      : given;
    const first = (this.first ??= estimate);
    const key = `${Object.keys(estimate).join()} ${estimate.only?.join()}`;
    const layout = this.layouts.get(key) ?? layoutOf(first, estimate);
    this.layouts.set(key, layout);
    const columns = this.columnsIn(estimate, layout);
    if (this.header.length === 0) {
      this.header = [...columns, ['other', undefined, z.object()]];
      this.names = new Set(this.header.map(([name]) => name));
    }
    const { header } = this;
    if (columns.length === header.length - 1 && columns.every((column, at) => column[0] === header[at][0]))
      return [...columns.map((column) => column[1]), otherCell(first, estimate, layout, [])];

    const cells = new Map(columns.map(([name, value]) => [name, value]));
    const extraCells = [...cells].filter(([name]) => !this.names.has(name));
    cells.set('other', otherCell(first, estimate, layout, extraCells));
    return header.map(([name]) => cells.get(name));
  }

  private columnsIn(estimate: Estimate, { fields, sections }: Layout): Column[] {
    const notes = estimate.notes.map(({ field, code }) => `${field}:${code}`).join(' ');
    const window = columnsOf(
      SHAPE.window,
      'window',
      estimate.window,
      estimate.window.halfLife ? [] : ['halfLife'],
    );
    const own: Record<string, Column[]> = { window, notes: [['notes', notes]] };
    const asked = { ...this.asked, hasUnit: Boolean(estimate.unit) };
    for (const section of sections) Object.assign(own, section.columns?.(estimate, asked));
    return ([] as Column[]).concat(
      ...fields.map(
        (field) => own[field] ?? columnsOf(SHAPE[field], field, estimate[field as keyof Estimate]),
      ),
    );
  }
}

function layoutOf(first: Estimate, estimate: Estimate): Layout {
  const fields = Object.keys(SHAPE).filter((field) => hasColumns(estimate, field));
  const computed = Object.keys(estimate).filter((field) => field !== 'only' && isComputed(estimate, field));
  return {
    fields,
    sections: declarations.filter((section) => fields.some((field) => field in section.fields)),
    extraFields: computed.filter((field) => !hasColumns(first, field)),
    records: computed.filter((field) => SHAPE[field] instanceof z.ZodRecord && hasColumns(first, field)),
  };
}

/** A field that only some symbols have gets columns with the rest of its section. */
function hasColumns(estimate: Estimate, field: string): boolean {
  const section = declarations.find(({ fields }) => field in fields)?.fields ?? { [field]: true };
  return (
    field in SHAPE && isComputed(estimate, field) && Object.keys(section).some((each) => each in estimate)
  );
}

/** The fields, entries of a record and other cells that have no columns, as when a symbol has options of its own. */
function otherCell(
  first: Estimate,
  estimate: Estimate,
  { extraFields, records }: Layout,
  extraCells: Column[],
): object | undefined {
  const values: Record<string, unknown> = estimate;
  const others = extraFields.map((field): Column => [field, values[field]]);
  for (const field of records)
    for (const [key, entry] of Object.entries(values[field] as object))
      if (!(key in (first[field as keyof Estimate] as object))) others.push([`${field}.${key}`, entry]);
  const isCovered = (name: string): boolean => others.some(([path]) => `${name}.`.startsWith(`${path}.`));
  others.push(...extraCells.filter(([name, value]) => value != null && !isCovered(name)));
  return others.length > 0 ? (Object.fromEntries(others) as object) : undefined;
}
