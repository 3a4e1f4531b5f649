import { simulate } from '@driftline/rates';
import { covers } from '../../summary.ts';
import { clusteredPath } from '../clustered.ts';
import { estimateDaily } from '../feed.ts';
import { type Case, MOSTLY, SHARE } from '../harness.ts';
import { textbookVol } from '../textbook.ts';

function steadyVol(length: number, degreesOfFreedom?: number, halfLife?: string): Case {
  const shocks = degreesOfFreedom ? `Student-t(${degreesOfFreedom})` : 'Gaussian';
  return {
    name: `${shocks}, ${length} days${halfLife ? `, half-life ${halfLife}` : ''}`,
    quickPaths: length === 252 ? 300 : undefined,
    trial(seed) {
      const rates = simulate({ params: { sigma: 1 }, length, degreesOfFreedom, seed });
      const { vol } = estimateDaily(rates, { halfLife, only: 'vol' });
      return { 'vol interval covers': [MOSTLY, covers(vol, 1), covers(textbookVol(rates, 252), 1)] };
    },
  };
}

function clusteredVol(length: number): Case {
  return {
    name: `clustered vol, ${length} days`,
    trial(seed) {
      const { rates, realisedVol } = clusteredPath(length, 0.5, seed);
      const [{ vol }, textbook] = [estimateDaily(rates, { only: 'vol' }), textbookVol(rates, 252)];
      return {
        "covers the window's own vol": [MOSTLY, covers(vol, realisedVol), covers(textbook, realisedVol)],
        'covers the long-run vol': [length < 1260 ? SHARE : MOSTLY, covers(vol, 1), covers(textbook, 1)],
      };
    },
  };
}

export default [
  ...[undefined, 5].flatMap((tails) => [
    steadyVol(252, tails),
    steadyVol(1260, tails),
    steadyVol(1260, tails, '6mo'),
  ]),
  ...[252, 1260, 5040].map(clusteredVol),
];
