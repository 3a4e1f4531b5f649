import { estimateRates, type SeriesOptions, simulate } from '@driftline/rates';
import { type Race, time } from '../harness.ts';

const WORK: Record<string, SeriesOptions> = {
  '--drift fgls': { drift: 'fgls' },
  '--stanton-order 3': { stantonOrder: 3 },
  '--drift kernel-gmm --diffusion density-matching': { drift: 'kernel-gmm', diffusion: 'density-matching' },
  '--with yields': { with: 'yields', unit: 'percent' },
  '--with implied-smile': { with: 'implied-smile', unit: 'percent' },
};

/** What the textbook and pricing options cost. No peer offers them. */
export default async function* textbook(): AsyncIterable<Race> {
  const rates = simulate({ model: 'cir', length: 1440 });
  for (const [flags, options] of Object.entries(WORK)) {
    const ours = await time(() => estimateRates(rates, options), 41);
    yield { work: `a whole estimate on 1,440 observations, ${flags}`, unit: 'ms', ours };
  }
}
