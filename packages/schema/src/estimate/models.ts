import * as z from 'zod';
import { maybeFigure, maybeNumber } from './figure.ts';

/** Parametric short-rate models, fitted by GMM. */
export const modelFields = {
  models: z.record(
    z.string(),
    z
      .strictObject({
        params: z.record(z.string(), maybeFigure),
        j: z.number(),
        df: z.int(),
        pValue: maybeNumber,
        rejected: z.boolean(),
      })
      .nullable(),
  ),
};
