import * as z from 'zod';
import { curveFields } from './curve.ts';
import { dynamicsFields } from './dynamics.ts';
import { latentFields } from './latent.ts';
import { modelFields } from './models.ts';
import { pricingFields } from './pricing.ts';
import { textbookFields } from './textbook.ts';

export const unitSchema = z.enum(['percent', 'decimal', 'bp']);
export type Unit = z.infer<typeof unitSchema>;

export const noteSchema = z.strictObject({ code: z.string(), field: z.string(), message: z.string() });
export type Note = z.infer<typeof noteSchema>;

/** One symbol's figures over one window. Figures are in the input's own unit, per year. */
export const estimateSchema = z.strictObject({
  version: z.literal(1),
  symbol: z.string(),
  time: z.iso.datetime().describe("The time of the window's last observation"),
  sequence: z.int().describe('Rises by one per symbol; for one time, the highest supersedes the rest'),
  config: z.string().describe('A hash of the options that shape the figures'),
  final: z.boolean().describe('True only on the extra record that the end of a file flushes'),
  unit: unitSchema.nullable(),
  window: z.strictObject({
    from: z.iso.datetime(),
    to: z.iso.datetime(),
    observations: z.int(),
    stepsPerYear: z.number(),
  }),
  ...dynamicsFields,
  ...curveFields,
  ...textbookFields,
  ...modelFields,
  ...latentFields,
  ...pricingFields,
  notes: z.array(noteSchema).describe('Why a field is null, or what to bear in mind about it'),
});
export type Estimate = z.infer<typeof estimateSchema>;
