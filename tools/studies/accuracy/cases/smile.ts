import { chiSquareTail } from '@driftline/core';
import { inverse, Matrix } from 'ml-matrix';
import { clusteredPath, garchPath } from '../clustered.ts';
import { estimateDaily, estimateTicks } from '../feed.ts';
import { type Case, SHARE } from '../harness.ts';
import { nameOf, pathOf, type Truth } from '../level-vols.ts';
import { quoteFeed } from '../quotes.ts';

/** White's test at 5%: n·R² of the squared move on the level and its square. */
function whiteRejects(rates: Float64Array): boolean {
  const rows = Array.from(rates.subarray(1), (rate, day) => [
    rates[day] - 5,
    (rates[day] - 5) ** 2,
    (rate - rates[day]) ** 2,
  ]);
  const centred = new Matrix(rows).center('column');
  const products = centred.transpose().mmul(centred);
  // One over the last diagonal entry of the inverse is the residual sum of squares.
  const explained = 1 - 1 / (inverse(products).get(2, 2) * products.get(2, 2));
  return chiSquareTail(rows.length * explained, 2) < 0.05;
}

function falseShape(
  name: string,
  atMost: number,
  simulate: (seed: number) => Float64Array,
  quickPaths?: number,
): Case {
  return {
    name,
    quickPaths,
    trial(seed) {
      const rates = simulate(seed);
      const { smile } = estimateDaily(rates, { only: 'smile' });
      return { 'not called flat': [{ ...SHARE, atMost }, smile?.shape !== 'flat', whiteRejects(rates)] };
    },
  };
}

function trueShape(truth: Truth, shape: string): Case {
  return {
    name: nameOf(truth),
    paths: 500,
    quickPaths: truth.tails ? undefined : 40,
    trial: (seed) => ({
      'called its true shape': [
        { ...SHARE, atLeast: 0.8 },
        estimateDaily(pathOf(truth, seed), { only: 'smile' }).smile?.shape === shape,
      ],
    }),
  };
}

const bouncing: Case = {
  name: 'flat vol, a week of one-minute quotes on a 0.5 bp grid',
  paths: 500,
  trial: (seed) => ({
    'not called flat': [
      { ...SHARE, atMost: 0.08 },
      estimateTicks(quoteFeed({ days: 7, spacing: 60_000, grid: 0.005 }, seed)).smile?.shape !== 'flat',
    ],
  }),
};

export default [
  ...[252, 1260, 2520].flatMap((days) => [
    ...[undefined, 5].map((tails) => {
      const truth = { vol: 'flat', days, tails } as const;
      return falseShape(nameOf(truth), 0.08, (seed) => pathOf(truth, seed), days === 252 ? 150 : undefined);
    }),
    falseShape(
      `clustered vol, ${days} days`,
      0.07,
      (seed) => clusteredPath(days, 1, seed).rates,
      days === 1260 ? 100 : undefined,
    ),
  ]),
  falseShape('GARCH(1, 1) vol, 1260 days', 0.07, (seed) => garchPath(1260, seed)),
  bouncing,
  ...[undefined, 5].flatMap((tails) => [
    trueShape({ vol: 'U', days: 2520, tails }, 'smile'),
    trueShape({ vol: 'CKLS (γ = 1.5)', days: 2520, tails }, 'rising'),
  ]),
];
