import { formatAmount, formatInterval, formatNumber } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ level }, { rate }) => {
  const remark = `range ${formatInterval({ low: level.min, high: level.max }, rate)}`;
  return {
    headlines: [{ label: 'rate', field: 'level.last', value: level.last, measure: rate, remark }],
    text: [
      `mean ${formatAmount(level.mean, rate)}, median ${formatAmount(level.median, rate)}, sd ${formatAmount(level.sd, rate)}`,
      `skewness ${formatNumber(level.skewness)}, excess kurtosis ${formatNumber(level.excessKurtosis)}`,
    ],
  };
};
