import { formatAmount, formatNumber, spanMeasure, SPEED } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = (
  { drift: { alpha, beta, halfLife, meanReverting, ols } },
  { rate },
) => {
  const remark = meanReverting ? 'mean-reverting' : 'no clear reversion';
  const span = spanMeasure(2 * (halfLife?.value ?? 1)); // half a year still reads best in years
  return {
    headlines: [
      { label: 'reversion speed β', field: 'drift.beta', value: beta, measure: SPEED, remark },
      { label: 'long-run level α', field: 'drift.alpha', value: alpha, measure: rate },
      { label: 'half-life', field: 'drift.halfLife', value: halfLife, measure: span },
    ],
    text: ols ? [`plain AR(1) fit: α ${formatAmount(ols.alpha, rate)}, β ${formatNumber(ols.beta)}`] : [],
  };
};
