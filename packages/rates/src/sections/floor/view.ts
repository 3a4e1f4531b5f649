import { SHARE, SPEED, stepName } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ floor }, { rate, vol, stepsPerYear }) => {
  if (!floor) return {};
  const remark = `of ${stepName(stepsPerYear)}s`;
  return {
    equation: 'r = max(floor, s), with ds = β(α − s) dt + σ dB',
    headlines: [
      { label: 'floor', field: 'floor.level', value: floor.level ?? null, measure: rate },
      {
        label: 'at the floor',
        field: 'floor.censoredShare',
        value: floor.censoredShare,
        measure: SHARE,
        remark,
      },
      { label: 'vol behind the floor', field: 'floor.vol', value: floor.vol, measure: vol },
      { label: 'β behind the floor', field: 'floor.beta', value: floor.beta, measure: SPEED },
      { label: 'α behind the floor', field: 'floor.alpha', value: floor.alpha, measure: rate },
    ],
  };
};
