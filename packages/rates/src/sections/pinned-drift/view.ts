import { formatNumber, SPEED } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ pinnedDrift }, { rate }) => {
  if (!pinnedDrift) return {};
  const { method, alpha, beta, blend } = pinnedDrift;
  return {
    headlines: [
      { label: `β by ${method}`, field: 'pinnedDrift.beta', value: beta, measure: SPEED },
      { label: `α by ${method}`, field: 'pinnedDrift.alpha', value: alpha, measure: rate },
    ],
    text: blend === undefined ? [] : [`blend ${formatNumber(blend)}`],
  };
};
