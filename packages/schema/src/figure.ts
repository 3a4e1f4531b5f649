import * as z from 'zod';

/** Validates a `Figure`. */
export const figureSchema = z
  .strictObject({
    value: z.number(),
    low: z.number().nullable(),
    high: z.number().nullable(),
    se: z.number().optional(),
  })
  .describe('A value with its 95% interval; a null end is unbounded');
/** A value with its 95% interval; a null end is unbounded. */
export type Figure = z.infer<typeof figureSchema>;

/** Validates a `Unit`. */
export const unitSchema = z.enum(['percent', 'decimal', 'bp']);
/** The unit of a symbol's rates. */
export type Unit = z.infer<typeof unitSchema>;

/** What a rate in each unit is multiplied by, to give it as a decimal. */
export const toDecimal: Record<Unit, number> = { decimal: 1, percent: 1e-2, bp: 1e-4 };
