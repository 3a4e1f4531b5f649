import { unitSchema } from '@driftline/schema';
import * as z from 'zod';
import * as declared from '../sections/declarations.ts';
import type { CommonCode } from './common-notes.ts';
import type { Declaration } from './declaration.ts';
import type { Intersection } from './intersection.ts';
import { weightingSchema } from './weighting.ts';

type Declared = (typeof declared)[keyof typeof declared];
type CodeOf<Each> = Each extends { notes: infer Notes } ? keyof Notes : never;

/** Every section's declaration, in the record's order. */
export const declarations: Declaration[] = Object.values(declared).sort((a, b) => a.order - b.order);

/** The codes that this release's notes carry. A later release may add some, so readers accept any. */
export type NoteCode = CommonCode | CodeOf<Declared>;

const noteCode: z.ZodType<NoteCode | (string & {})> = z.string();

/** Validates a `Note`. */
export const noteSchema = z.strictObject({
  code: noteCode,
  field: z.string(),
  message: z.string(),
});
/** Why a field is null, or what to bear in mind about it. */
export type Note = z.infer<typeof noteSchema>;

/** The schemas of the fields that sections give. */
export const sectionFields = Object.fromEntries(
  declarations.flatMap(({ fields }) => Object.entries(fields)),
) as Intersection<Declared['fields']>;

/** Validates an `Estimate`. */
export const estimateSchema = z.strictObject({
  version: z.literal(1).describe('The version of this format'),
  symbol: z.string().describe('The rate that it describes'),
  time: z.iso
    .datetime()
    .describe(
      "The time of the window's last observation; for a hedged basket with a silent member, of the others' last",
    ),
  sequence: z.int().describe('Rises by one per symbol; for one time, the highest supersedes the rest'),
  config: z.string().describe('A hash that changes when an option that can change the figures does'),
  final: z.boolean().describe('True only on the extra record that the end of a file flushes'),
  unit: unitSchema.nullable().describe('The unit of the rates, if `--unit` gave it'),
  weighting: weightingSchema,
  window: z
    .strictObject({
      from: z.iso.datetime(),
      to: z.iso.datetime(),
      observations: z.int(),
      stepsPerYear: z.number(),
      halfLife: z.number().optional().describe('Under `--half-life`: the years over which a weight halves'),
    })
    .describe('The observations that the figures rest on'),
  ...sectionFields,
  only: z
    .array(z.string())
    .optional()
    .describe('Under `--only`, the fields that were computed; the others are empty'),
  notes: z.array(noteSchema).describe('Why a field is null, or what to bear in mind about it'),
});
/** One symbol's figures over one window, in the input's own unit, per year. */
export type Estimate = z.infer<typeof estimateSchema>;

/** The part of an estimate that sections give. */
export type Figures = Pick<Estimate, keyof typeof sectionFields | 'only' | 'notes'>;
