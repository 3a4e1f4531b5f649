import { fitModel, type FitSettings } from '@driftline/rates';
import { covers } from '../../summary.ts';
import { clusteredPath } from '../clustered.ts';
import { type Case, MOSTLY, type Result, SHARE } from '../harness.ts';

/** Vasicek on a path whose vol clusters. The textbook is iterated GMM. */
function clustered(beta: number, years: number, quickPaths?: number): Case {
  return {
    name: `β = ${beta}, ${years}y, clustered vol`,
    paths: 500,
    quickPaths,
    trial(seed) {
      const { rates } = clusteredPath(252 * years + 1, beta, seed);
      const fits = [{}, { gmm: 'iterated' }].map((settings) =>
        fitModel(rates, { ...(settings as FitSettings), model: 'vasicek' }),
      );
      const [ours, textbook] = fits.map((fit) => (fit.ok ? fit : null));
      const covered = (name: string, truth: number, least: number): Result => [
        { ...MOSTLY, atLeast: least },
        covers(ours?.params[name] ?? null, truth),
        covers(textbook?.params[name] ?? null, truth),
      ];
      return {
        'β interval covers': covered('beta', beta, 0.9),
        'σ interval covers the long-run vol': covered('sigma', 1, 0.85),
        'J rejects': [{ ...SHARE, atMost: 0.1 }, ours?.rejected ?? false, textbook?.rejected ?? false],
      };
    },
  };
}

export default [clustered(0, 5, 60), clustered(1, 5), clustered(1, 20)];
