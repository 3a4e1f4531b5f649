import { formatAmount, formatChange, formatNumber } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ level }, { rate, move }) => {
  const remark = level.lastMove == null ? undefined : `last move ${formatChange(level.lastMove, move)}`;
  const [min, max, mean, median, sd] = [level.min, level.max, level.mean, level.median, level.sd].map(
    (value) => formatAmount(value, rate),
  );
  return {
    headlines: [{ label: 'rate', field: 'level.last', value: level.last, measure: rate, remark }],
    text: [
      `over the window: ${min} to ${max}, mean ${mean}, median ${median}`,
      `standard deviation ${sd}, skewness ${formatNumber(level.skewness)}, excess kurtosis ${formatNumber(level.excessKurtosis)}`,
    ],
  };
};
