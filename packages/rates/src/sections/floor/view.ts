import { formatAmount, SHARE, SPEED } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ floor }, { rate, vol }) => {
  if (!floor) return {};
  return {
    headlines: [
      { label: 'vol behind the floor', field: 'floor.vol', value: floor.vol, measure: vol },
      { label: 'β behind the floor', field: 'floor.beta', value: floor.beta, measure: SPEED },
      { label: 'α behind the floor', field: 'floor.alpha', value: floor.alpha, measure: rate },
    ],
    text: [`${formatAmount(floor.censoredShare, SHARE)} of steps ended at the floor`],
  };
};
