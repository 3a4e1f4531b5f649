import { formatAmount, formatSteps } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = (
  { vol, volWithClosures, volByHorizon },
  { vol: measure, stepsPerYear },
) => {
  const headlines = [{ label: 'vol over the window', field: 'vol', value: vol, measure }];
  if (volWithClosures && volWithClosures.value !== vol?.value)
    headlines.push({ label: 'vol with closures', field: 'volWithClosures', value: volWithClosures, measure });
  const horizons = volByHorizon.flatMap(({ steps, vol }) =>
    vol === null ? [] : `${formatAmount(vol, measure)} over ${formatSteps(steps, stepsPerYear)}`,
  );
  return { headlines, text: horizons.length ? [`vol of moves: ${horizons.join(', ')}`] : [] };
};
