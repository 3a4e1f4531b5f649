import type { PipelineOptions } from '@driftline/pipeline';
import { simulate, type SimulationOptions } from '@driftline/rates';
import { covers } from '../../summary.ts';
import { clusteredPath } from '../clustered.ts';
import { estimateDaily } from '../feed.ts';
import { type Case, type Measure, type Result, SHARE } from '../harness.ts';
import { textbookDrift } from '../textbook.ts';

interface Design {
  beta: number;
  years: number;
  /** How it differs from a Gaussian Vasicek path that starts at α = 5. */
  variant?: string;
  simulation?: SimulationOptions;
  path?: (length: number, seed: number) => Float64Array;
  options?: PipelineOptions;
  /** Whether the interval is meant to err on the wide side, so that its coverage has no upper target. */
  cautious?: boolean;
  quickPaths?: number;
}

function driftCase({ beta, years, variant, simulation, path, options, cautious, quickPaths }: Design): Case {
  const length = 252 * years + 1;
  const coverage: Measure = { ...SHARE, atLeast: 0.92, atMost: cautious ? undefined : 0.98 };
  return {
    name: `β = ${beta}, ${years}y${variant ? `, ${variant}` : ''}`,
    quickPaths,
    trial(seed) {
      const rates = path?.(length, seed) ?? simulate({ ...simulation, params: { beta }, length, seed });
      const { drift } = estimateDaily(rates, { ...options, only: 'drift' });
      const textbook = textbookDrift(rates, 252);
      const results: Record<string, Result> = {
        'β interval covers': [coverage, covers(drift.beta, beta), covers(textbook.beta, beta)],
        'median β': [{ summary: 'median' }, drift.beta?.value ?? Infinity, textbook.beta.value],
      };
      if (variant && beta > 0) return results;
      const called = beta === 0 ? { ...SHARE, atMost: 0.08 } : SHARE;
      results['called mean-reverting'] = [called, drift.meanReverting, (textbook.beta.low ?? 0) > 0];
      // A withheld α is unbounded: it rules nothing out.
      const alphaCovered = !drift.alpha || covers(drift.alpha, 5);
      if (beta > 0) results['α interval covers'] = [SHARE, alphaCovered, covers(textbook.alpha, 5)];
      return results;
    },
  };
}

const grid = [0, 0.2, 1, 5].flatMap((beta) =>
  [1, 5, 20].map((years) => ({ beta, years, quickPaths: years === 1 && beta !== 1 ? 300 : undefined })),
);

/** Fixings that are rounded to 1 bp, of a rate whose daily moves have a standard deviation of `basisPoints`. */
function sticky(beta: number, years: number, basisPoints: number, quickPaths?: number): Design {
  const params = { beta, sigma: (basisPoints / 100) * Math.sqrt(252) };
  return {
    beta,
    years,
    variant: `${basisPoints} bp a day, rounded to 1 bp`,
    path: (length, seed) => simulate({ params, length, seed }).map((rate) => Math.round(100 * rate) / 100),
    cautious: true,
    quickPaths,
  };
}

const variants: Design[] = [
  { beta: 0.2, years: 20, variant: 'CIR', simulation: { model: 'cir' } },
  { beta: 1, years: 5, variant: 'CIR', simulation: { model: 'cir' } },
  { beta: 0, years: 1, variant: 'Student-t(5)', simulation: { degreesOfFreedom: 5 } },
  { beta: 1, years: 5, variant: 'starting 7 sd above α', simulation: { start: 10 } },
  { beta: 0.2, years: 5, variant: 'starting 3 sd above α', simulation: { start: 10 } },
  {
    beta: 0,
    years: 5,
    variant: 'clustered vol',
    path: (length, seed) => clusteredPath(length, 0, seed).rates,
  },
  { beta: 0, years: 0.25, variant: '63 moves' },
  { beta: 0, years: 10, variant: 'half-life 1y', options: { halfLife: '1y' } },
  { beta: 0, years: 3, variant: 'half-life 1y', options: { halfLife: '1y' } },
  { beta: 5, years: 10, variant: 'half-life 1y', options: { halfLife: '1y' } },
  sticky(0, 1, 0.3, 200),
  sticky(0, 5, 0.3),
  sticky(0, 1, 1),
  sticky(5, 5, 0.3),
];

export default [...grid, ...variants].map(driftCase);
