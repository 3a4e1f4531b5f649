import * as z from 'zod';
import { columnsOf, declareSection, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

/** By rising vol. */
export const regimeNames = ['calm', 'stressed', 'jump'] as const;
export type RegimeName = (typeof regimeNames)[number];

const regime = z.strictObject({
  name: z.enum(regimeNames),
  weight: z.number().describe('Its share of the steps on which the rate changed'),
  weightSe: maybeNumber,
  mean: z.number().describe('Its mean move, per year'),
  vol: z.number().describe('Its root mean squared move, per root year'),
  volSe: maybeNumber,
  probability: z.number().describe('That the latest move came from it, given the moves before'),
  stay: maybeNumber
    .optional()
    .describe('The expected length of a spell in it, in steps; null if the window has no other'),
});

export const fields = {
  regimes: z
    .strictObject({
      state: z.string().optional().describe('The regime in force: calm or stressed'),
      since: z.iso.datetime().optional().describe('When that regime began, or else when the chain did'),
      components: z.array(regime).describe('Calmest first'),
      unchangedShare: z.number().describe('The share of steps on which the rate did not change'),
      latestMove: maybeNumber.describe('The change over the latest step'),
    })
    .nullable()
    .describe('The regime in force, and the window’s moves as calm, stressed and jump components'),
};

export const regimes = declareSection({
  order: 80,
  topic: 'Regimes',
  fields,
  view,
  columns({ regimes }) {
    const each = regimeNames.flatMap((name) => {
      const component = regimes?.components.find((component) => component.name === name);
      return columnsOf(regime, `regimes.${name}`, component, ['name']);
    });
    return { regimes: [...each, ...columnsOf(fields.regimes, 'regimes', regimes, ['components'])] };
  },
  notes: {
    spikes: 'Large moves often undo themselves at once. Regimes count them in full; `vol` does not.',
  },
});
