import { figureSchema } from '@driftline/schema';
import * as z from 'zod';

/** What a reader of estimates knows of a section. It imports no estimator, so the client and the page can load it. */
export interface Declaration<Fields extends z.ZodRawShape = z.ZodRawShape, Code extends string = string> {
  /** Sections appear in the record, the CSV and the docs in this order. */
  order: number;
  /** Its top-level fields, each described for the reference. Those of a section that is not always on are optional. */
  fields: Fields;
  /** What each code that its notes may carry means, besides the common ones. */
  notes: Record<Code, string>;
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

/** What a field holds when it is not computed: the least that its schema allows. */
export function emptyOf(type: z.core.$ZodType): unknown {
  if (type instanceof z.ZodObject) {
    const fields = Object.entries<z.core.$ZodType>(type.shape);
    return Object.fromEntries(fields.map(([name, field]) => [name, emptyOf(field)]));
  }
  return [undefined, null, false, [], {}].find((value) => z.safeParse(type, value).success);
}
