import { formatNumber } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ vol, volWithClosures, volByHorizon }, { vol: measure }) => {
  const headlines = [{ label: 'vol over the window', field: 'vol', value: vol, measure }];
  if (volWithClosures && volWithClosures.value !== vol?.value)
    headlines.push({ label: 'vol with closures', field: 'volWithClosures', value: volWithClosures, measure });
  const horizons = volByHorizon.map(({ steps, vol }) => `${formatNumber(vol, measure)} over ${steps}`);
  return { headlines, text: horizons.length ? [`by horizon in steps: ${horizons.join(', ')}`] : [] };
};
