import { SHARE, spanMeasure, SPEED } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = (
  { drift: { alpha, beta, halfLife, meanReverting, fast } },
  { rate, vol },
) => {
  const remark = meanReverting ? 'mean-reverting' : 'no clear reversion';
  const span = spanMeasure(2 * (halfLife?.value ?? 1)); // half a year still reads best in years
  return {
    equation: 'dr = β(α − r) dt + σ dB, with a half-life of ln 2 / β',
    headlines: [
      { label: 'reversion speed β', field: 'drift.beta', value: beta, measure: SPEED, remark },
      { label: 'long-run level α', field: 'drift.alpha', value: alpha, measure: rate },
      { label: 'half-life', field: 'drift.halfLife', value: halfLife, measure: span },
      ...(fast
        ? [
            {
              label: 'fast part',
              field: 'drift.fast.share',
              value: fast.share,
              measure: SHARE,
              remark: 'of squared moves',
            },
            {
              label: 'its half-life',
              field: 'drift.fast.halfLife',
              value: fast.halfLife,
              measure: spanMeasure(fast.halfLife?.value || 2 / 365),
            },
            { label: 'vol without it', field: 'drift.fast.levelVol', value: fast.levelVol, measure: vol },
          ]
        : []),
    ],
  };
};
