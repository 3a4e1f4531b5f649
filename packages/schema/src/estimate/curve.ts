import * as z from 'zod';
import { maybeFigure, maybeNumber } from './figure.ts';

const points = z.array(maybeNumber);

/** Density, drift and vol against the rate's level. */
export const curveFields = {
  current: z
    .strictObject({ vol: maybeFigure, drift: maybeFigure })
    .describe('The curves at the latest level'),
  curve: z
    .strictObject({
      bandwidth: z.number().describe('The bandwidth of the vol curve'),
      driftBandwidth: z.number().optional(),
      densityBandwidth: z.number().optional(),
      rate: z.array(z.number()),
      density: points,
      drift: points,
      driftLow: points,
      driftHigh: points,
      vol: points,
      volLow: points,
      volHigh: points,
    })
    .nullable(),
  smile: z
    .strictObject({ shape: z.enum(['smile', 'frown', 'rising', 'falling', 'flat']), pValue: z.number() })
    .nullable()
    .describe('The shape of historical vol against the level; flat means that flatness is not rejected'),
};
