import type { Medium, Shown } from '@driftline/present';
import { figureSchema } from '@driftline/schema';
import * as z from 'zod';

type ValuesOf<Fields extends z.ZodRawShape> = z.output<z.ZodObject<Fields>>;

/** How a section's fields read to a person. It is called only if the estimate holds one of them. */
export type View<Fields extends z.ZodRawShape> = (values: ValuesOf<Fields>, medium: Medium) => Shown;

/** One cell of a table's row, under its column's name. Without a schema it is a number, or text that is never null. */
export type Column = [name: string, value: unknown, schema?: z.core.$ZodType];

/** What was asked for, which an estimate does not show while a field is null. */
export interface Asked {
  paramsOf: (model: string) => string[];
  hasUnit?: boolean;
  hasShift?: boolean;
  /** Whether some symbol will have `basket`, which its members lack. */
  hasBasket?: boolean;
  /** Whether no intraday symbol can follow a daily one. */
  hasOnlyDates?: boolean;
  forecastSteps?: readonly number[];
}

/** What a reader of estimates knows of a section. It imports no estimator, so the client and the page can load it. */
export interface Declaration<Fields extends z.ZodRawShape = z.ZodRawShape, Code extends string = string> {
  /** Sections appear in the record, the CSV and the docs in this order. */
  order: number;
  /** The heading that the page shows it under. Sections with one topic stand together. Default: its first field. */
  topic?: string;
  /** Its top-level fields, each described for the reference. Those of a section that is not always on are optional. */
  fields: Fields;
  /** What each code that its notes may carry means, besides the common ones. */
  notes: Record<Code, string>;
  /** Its `View`, for the terminal and the page. Default: each of its values, under its path. */
  view?(values: ValuesOf<Fields>, medium: Medium): Shown;
  /** The CSV columns of any fields that `columnsOf` does not suit. */
  columns?(values: ValuesOf<Fields>, asked: Asked): Record<string, Column[]>;
}

/** Declares a section's part of the record. */
export function declareSection<Fields extends z.ZodRawShape, Code extends string>(
  declaration: Declaration<Fields, Code>,
): Declaration<Fields, Code> {
  return declaration;
}

export const maybeFigure = figureSchema.nullable();
export const maybeNumber = z.number().nullable();
export const maybeNumbers = z.array(maybeNumber);

const added = new WeakSet<z.core.$ZodType>();

/** A field that every estimate has now, but that one stored by an earlier release may lack. */
export function addedLater<Type extends z.ZodType>(type: Type): z.ZodOptional<Type> {
  added.add(type);
  return type.optional();
}

/** What a field holds when it is not computed: the least that its schema allows. */
export function emptyOf(type: z.core.$ZodType): unknown {
  if (type instanceof z.ZodOptional && added.has(type.unwrap())) return emptyOf(type.unwrap());
  if (type instanceof z.ZodObject) {
    const fields = Object.entries<z.core.$ZodType>(type.shape);
    return Object.fromEntries(fields.map(([name, field]) => [name, emptyOf(field)]));
  }
  return [undefined, null, false, [], {}].find((value) => z.safeParse(type, value).success);
}

interface Leaf {
  name: string;
  path: string[];
  type: z.core.$ZodType;
}

function leavesOf(type: z.core.$ZodType, name: string, path: string[] = []): Leaf[] {
  if (type instanceof z.ZodNullable || type instanceof z.ZodOptional)
    return leavesOf(type.unwrap(), name, path);
  if (!(type instanceof z.ZodObject)) return [{ name, path, type }];
  return Object.entries<z.core.$ZodType>(type.shape).flatMap(([field, inner]) =>
    // A figure's value takes the figure's name.
    leavesOf(inner, field === 'value' ? name : `${name}.${field}`, [...path, field]),
  );
}

/** By schema and name. Walking a schema for each row would take longer than the estimate did. */
const leaves = new WeakMap<z.core.$ZodType, Record<string, Leaf[] | undefined>>();

/** A column for each field of nested objects, even if they are null, but not for those to `omit`. A list is one column. */
export function columnsOf(
  type: z.core.$ZodType,
  name: string,
  value: unknown,
  omit: string[] = [],
): Column[] {
  const byName = leaves.get(type) ?? {};
  leaves.set(type, byName);
  const fieldOf = (whole: unknown, field: string): unknown =>
    (whole as Record<string, unknown> | null)?.[field];
  return (byName[name] ??= leavesOf(type, name))
    .filter(({ path }) => !path.some((field) => omit.includes(field)))
    .map((leaf) => [leaf.name, leaf.path.reduce(fieldOf, value), leaf.type]);
}
