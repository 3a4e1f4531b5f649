import { covers } from '../../summary.ts';
import { estimateDaily } from '../feed.ts';
import { type Case, MOSTLY, type Result, SHARE } from '../harness.ts';
import { type Spiky, spikyPath } from '../spiky.ts';
import { textbookDrift } from '../textbook.ts';

function spikeCase(name: string, design: Partial<Spiky>, quickPaths?: number): Case {
  const { beta, keeps, ...rest } = { length: 1261, beta: 0, size: 10, keeps: 0.4, ...design };
  return {
    name,
    paths: 500,
    quickPaths,
    trial(seed) {
      const rates = spikyPath({ beta, keeps, ...rest }, seed);
      const { drift } = estimateDaily(rates, { only: 'drift' });
      const textbook = textbookDrift(rates, 252);
      const called = beta === 0 ? { ...SHARE, atMost: 0.08 } : SHARE;
      const results: Record<string, Result> = {
        'called mean-reverting': [called, drift.meanReverting, (textbook.beta.low ?? 0) > 0],
        'fast part found': [SHARE, Boolean(drift.fast)],
        'its half-life ÷ true': [
          { summary: 'median' },
          (drift.fast?.halfLife?.value ?? 0) * 252 * -Math.log2(keeps),
        ],
      };
      if (beta > 0)
        results['β interval covers'] = [MOSTLY, covers(drift.beta, beta), covers(textbook.beta, beta)];
      return results;
    },
  };
}

export default [
  spikeCase('a random walk with a spike every day', {}, 40),
  spikeCase('the same, for one year', { length: 253 }),
  spikeCase('the same, for 20 years', { length: 5041 }),
  spikeCase('a random walk with a spike a month', { chance: 0.05 }),
  spikeCase('a random walk with spikes that keep 80%', { chance: 0.05, keeps: 0.8 }),
  spikeCase('policy steps of 25 bp, with a spike a month', { chance: 0.05, policy: 0.01 }),
  spikeCase('β = 5 with a spike a month', { beta: 5, chance: 0.05 }),
  spikeCase('β = 1 with a spike a month, for 20 years', { beta: 1, chance: 0.05, length: 5041 }),
];
