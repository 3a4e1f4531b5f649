import type { Chart } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ current, curve }, medium) => {
  const { rate, vol, drift, last } = medium;
  const chart = (name: 'vol' | 'drift', title: string, caption: string): Chart => ({
    title,
    caption,
    field: `curve.${name}`,
    x: { ...rate, label: 'rate', values: curve?.rate ?? [] },
    y: { ...medium[name], label: name },
    lines: curve
      ? [
          { label: name, values: curve[name], band: [curve[`${name}Low`], curve[`${name}High`]] },
          { label: 'density of levels', colour: 'muted', style: 'backdrop', values: curve.density },
        ]
      : [],
    marker: { x: last, label: 'latest' },
    inTerminal: name === 'vol' ? 'plot' : undefined,
  });
  return {
    equation: 'dr = μ(r) dt + σ(r) dB, with the drift μ and the vol σ free in shape',
    headlines: [
      { label: 'vol at this level', field: 'current.vol', value: current.vol, measure: vol },
      { label: 'drift at this level', field: 'current.drift', value: current.drift, measure: drift },
    ],
    charts: [
      chart('vol', 'Smile', 'Historical normal vol at each level of the rate, over the window'),
      chart('drift', 'Drift', 'The expected move at each level; a downward slope is mean reversion'),
    ],
  };
};
