import { formatNumber, formatP, SPEED } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

const METHODS = { ols: 'OLS', fgls: 'FGLS', 'kernel-gmm': 'kernel GMM' };

export const view: View<typeof fields> = ({ pinnedDrift }, { rate }) => {
  if (!pinnedDrift) return {};
  const { alpha, beta, blend, pValue } = pinnedDrift;
  const method = METHODS[pinnedDrift.method];
  return {
    headlines: [
      { label: `β by ${method}`, field: 'pinnedDrift.beta', value: beta, measure: SPEED },
      { label: `α by ${method}`, field: 'pinnedDrift.alpha', value: alpha, measure: rate },
    ],
    text: [
      ...(blend === undefined
        ? []
        : [`blend ${formatNumber(blend)}, from 0 (Stanton’s drift) to 1 (linear)`]),
      ...(pValue == null ? [] : [`Hansen’s test of a linear drift: ${formatP(pValue)}`]),
    ],
  };
};
