import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure, maybeNumbers } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  current: z
    .strictObject({ vol: maybeFigure, drift: maybeFigure })
    .describe('The curves at the latest level, to ten digits'),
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
    .describe('Density, drift and vol at each `rate`, with pointwise 95% bands, to ten digits'),
};

const bandwidths = fields.curve
  .unwrap()
  .pick({ bandwidth: true, driftBandwidth: true, densityBandwidth: true });

export const curve = declareSection({
  order: 40,
  topic: 'Vol and its smile',
  fields,
  view,
  // The grid moves with the window, so a curve's points would mean something else in each row.
  columns: ({ current, curve }) => ({
    current: columnsOf(fields.current, 'current', current, ['se']),
    curve: columnsOf(bandwidths, 'curve', curve),
  }),
  notes: {
    'sparse-level':
      'The curves are null at a level that lies in a gap, or has under 10 kernel-weighted moves (5 if pinned).',
    'borrowed-vol':
      "Few moves start near the latest level, so its vol is the nearest level's, with a wider band.",
    'quiet-spell':
      'The last 60 days were much quieter than the curve at the latest level, so `current.vol` is lowered towards their vol.',
    'coarse-bins': 'The stored bins of the level cannot resolve `--bandwidth`, so a wider one is used.',
    'beyond-edge': 'The rate passes `--lower-edge` or `--upper-edge`.',
    'level-tracks-time':
      'Level and time correlate beyond 0.9, so the curves may show a change over time, not by level.',
    'not-estimable': 'A textbook vol curve is null at some levels.',
  },
});
