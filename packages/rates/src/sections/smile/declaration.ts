import * as z from 'zod';
import { declareSection } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  smile: z
    .strictObject({ shape: z.enum(['smile', 'frown', 'rising', 'falling', 'flat']), pValue: z.number() })
    .nullable()
    .describe('The shape of historical vol against the level; flat means that flatness is not rejected'),
};

export const smile = declareSection({
  order: 50,
  topic: 'Vol and its smile',
  fields,
  view,
  notes: {
    'too-few-blocks': 'The window is too short: the test needs 12 blocks of time.',
    'too-few-levels': 'The levels vary too little between blocks of time.',
    'rarely-moves': 'The rate is unchanged in most blocks of time.',
  },
});
