import { formatAmount, formatFigure, SHARE } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ covariates }) => {
  if (!covariates) return {};
  const { outcome, method, missingShare, effects } = covariates;
  const slopes = effects.map(({ name, slope }) => `${name}: ${formatFigure(slope)}`);
  return { text: [`${outcome} by ${method}, with ${formatAmount(missingShare, SHARE)} missing`, ...slopes] };
};
