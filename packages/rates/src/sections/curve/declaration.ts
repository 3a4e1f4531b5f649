import * as z from 'zod';
import { declareSection, maybeFigure, maybeNumbers } from '../../record/declaration.ts';

export const curve = declareSection({
  order: 40,
  fields: {
    current: z
      .strictObject({ vol: maybeFigure, drift: maybeFigure })
      .describe('The curves at the latest level'),
    curve: z
      .strictObject({
        bandwidth: z.number().describe('The bandwidth of the vol curve'),
        driftBandwidth: z.number().optional(),
        densityBandwidth: z.number().optional(),
        rate: z.array(z.number()),
        density: maybeNumbers,
        drift: maybeNumbers,
        driftLow: maybeNumbers,
        driftHigh: maybeNumbers,
        vol: maybeNumbers,
        volLow: maybeNumbers,
        volHigh: maybeNumbers,
      })
      .nullable()
      .describe('Density, drift and vol at each `rate`, with pointwise 95% bands'),
  },
  notes: {
    'sparse-level': 'Too few moves start near a level, so the curves are null there.',
    'borrowed-vol':
      "Few moves start near the latest level, so its vol is the nearest level's, with a wider band.",
    'beyond-edge': 'The rate passes `--lower-edge` or `--upper-edge`.',
    'level-tracks-time': 'The level is nearly a straight line in time, so the curves may show the calendar.',
    'not-estimable': 'A textbook vol curve is null at some levels.',
  },
});
