import { estimateSchema } from '@driftline/rates/record';
import { tickSchema } from '@driftline/schema';
import * as z from 'zod';

export type JsonSchema = Record<string, unknown>;

/** JSON Schema 2020-12 that lets unknown fields pass, so that it still holds when a later release adds some. */
export function jsonSchemaOf(schema: z.ZodType, title?: string): JsonSchema {
  const described = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return { title, ...described };
}

/** Ticks and estimates as JSON Schema, made from the schemas that Driftline itself validates with. */
export function jsonSchemas(): Record<'tick' | 'estimate', JsonSchema> {
  return { tick: jsonSchemaOf(tickSchema, 'Tick'), estimate: jsonSchemaOf(estimateSchema, 'Estimate') };
}
