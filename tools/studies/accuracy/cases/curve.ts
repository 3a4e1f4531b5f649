import type { Estimate } from '@driftline/rates/record';
import { covers, mean, quantile } from '../../summary.ts';
import { clusteredPath } from '../clustered.ts';
import { estimateDaily, estimateTicks } from '../feed.ts';
import { type Case, type Measure, MOSTLY, type Result, SHARE } from '../harness.ts';
import { nameOf, pathOf, type Truth, trueVols } from '../level-vols.ts';
import { quoteFeed } from '../quotes.ts';

const TEXTBOOK = { smoother: 'local-constant', bandwidth: 'silverman' } as const;

/** The curve's points between the 10th and 90th percentile of the levels. A null vol counts as 0, and covers nothing. */
function middleOf(
  { curve }: Estimate,
  levels: ArrayLike<number>,
  truth: (rate: number) => number,
): { error: number; covered: number; vol: number } {
  const [from, to] = [0.1, 0.9].map((share) => quantile(levels, share));
  if (!curve) return { error: 1, covered: 0, vol: 0 };
  const points = curve.rate.flatMap((rate, point) => {
    const [value, low, high] = [curve.vol[point], curve.volLow[point], curve.volHigh[point]];
    return rate < from || rate > to ? [] : { rate, figure: value === null ? null : { value, low, high } };
  });
  return {
    error: mean(points.map(({ rate, figure }) => ((figure?.value ?? 0) - truth(rate)) ** 2)),
    covered: mean(points.map(({ rate, figure }) => covers(figure, truth(rate)))),
    vol: mean(points.map(({ figure }) => figure?.value ?? 0)),
  };
}

function daily(truth: Truth, quickPaths?: number): Case {
  const bound = truth.days < 2520 ? undefined : truth.vol === 'U' ? 1 : 0.5;
  return {
    name: nameOf(truth),
    paths: 500,
    quickPaths,
    trial(seed) {
      const rates = pathOf(truth, seed);
      const [ours, textbook] = [{}, TEXTBOOK].map((options) =>
        middleOf(estimateDaily(rates, { ...options, only: 'curve' }), rates, trueVols[truth.vol]),
      );
      return {
        'vol band covers': [MOSTLY, ours.covered, textbook.covered],
        'mean squared error': [{ summary: 'ratio', atMost: bound }, ours.error, textbook.error],
      };
    },
  };
}

function clustered(days: number): Case {
  return {
    name: `flat, clustered vol, ${days} days`,
    paths: 500,
    quickPaths: days === 1260 ? 40 : undefined,
    trial(seed) {
      const { rates, realisedVol } = clusteredPath(days, 1, seed);
      const estimates = [{}, TEXTBOOK].map((options) => estimateDaily(rates, { ...options, only: 'curve' }));
      const covering = (truth: number, measure: Measure): Result => {
        const [ours, textbook] = estimates.map((estimate) => middleOf(estimate, rates, () => truth).covered);
        return [measure, ours, textbook];
      };
      return {
        "band covers the window's own vol": covering(realisedVol, MOSTLY),
        'band covers the long-run vol': covering(1, days < 1260 ? SHARE : MOSTLY),
      };
    },
  };
}

function bouncing(basisPoints: number, rough: boolean): Case {
  return {
    name: `a week of one-second quotes on a ${basisPoints} bp grid${rough ? ', irregular, 1 in 1,000 wrong' : ''}`,
    paths: 500,
    trial(seed) {
      const market = {
        days: 7,
        spacing: 1000,
        grid: basisPoints / 100,
        irregular: rough,
        wrongShare: rough ? 0.001 : 0,
      };
      const ticks = [...quoteFeed(market, seed)];
      const levels = ticks.filter((_, index) => index % 60 === 0).map(({ rate }) => rate);
      const [ours, textbook] = [{}, TEXTBOOK].map((options) =>
        middleOf(estimateTicks(ticks, { ...options, only: 'curve' }), levels, () => 1),
      );
      return {
        'mean of the vol curve': [{ summary: 'mean', atLeast: 0.9, atMost: 1.1 }, ours.vol, textbook.vol],
        'vol band covers': [MOSTLY, ours.covered, textbook.covered],
      };
    },
  };
}

const vols = Object.keys(trueVols) as Truth['vol'][];

export default [
  ...vols.flatMap((vol) => [
    daily({ vol, days: 252 }),
    daily({ vol, days: 252, tails: 5 }, vol === 'flat' ? 100 : undefined),
    daily({ vol, days: 2520 }, vol === 'CIR' ? undefined : 40),
    daily({ vol, days: 2520, tails: 5 }),
  ]),
  ...[252, 1260, 2520].map(clustered),
  bouncing(0.25, false),
  bouncing(0.5, false),
  bouncing(0.5, true),
];
