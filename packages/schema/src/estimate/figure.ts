import * as z from 'zod';

export const figureSchema = z
  .strictObject({
    value: z.number(),
    low: z.number().nullable(),
    high: z.number().nullable(),
    se: z.number().optional(),
  })
  .describe('A value with its 95% interval; a null end is unbounded');
export type Figure = z.infer<typeof figureSchema>;

export const maybeFigure = figureSchema.nullable();
export const maybeNumber = z.number().nullable();
