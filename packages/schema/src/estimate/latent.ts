import * as z from 'zod';
import { maybeFigure } from './figure.ts';

/** What EM recovers from incomplete data. */
export const latentFields = {
  regimes: z
    .strictObject({
      components: z
        .array(
          z.strictObject({ weight: z.number(), mean: z.number(), vol: z.number(), probability: z.number() }),
        )
        .describe('Calmest first'),
    })
    .nullable(),
  floor: z
    .strictObject({ alpha: maybeFigure, beta: maybeFigure, vol: maybeFigure, censoredShare: z.number() })
    .nullable()
    .optional(),
};
