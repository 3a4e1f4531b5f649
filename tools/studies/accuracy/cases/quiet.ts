import { cutsToFloor } from '../policy.ts';
import { estimateDaily } from '../feed.ts';
import type { Case } from '../harness.ts';
import { textbookVol } from '../textbook.ts';

const TEXTBOOK = { smoother: 'local-constant', bandwidth: 'silverman' } as const;

function atFloor(quietDays: number): Case {
  return {
    name: `policy steps, cuts, then ${quietDays} weekdays at a floor`,
    paths: 500,
    quickPaths: quietDays < 60 ? 30 : undefined,
    trial(seed) {
      const rates = cutsToFloor(quietDays, seed);
      const quiet = textbookVol(rates.slice(-quietDays - 1), 252).value;
      const [ours, textbook] = [{}, TEXTBOOK].map(
        (options) => (estimateDaily(rates, { ...options, only: 'current' }).current.vol?.value ?? 0) / quiet,
      );
      const isNear = (ratio: number): boolean => ratio > 0.5 && ratio < 2;
      return {
        "median vol ÷ the quiet days'": [{ summary: 'median' }, ours, textbook],
        'within a factor of 2': [{ summary: 'share', atLeast: 0.99 }, isNear(ours), isNear(textbook)],
      };
    },
  };
}

export default [43, 125, 500].map(atFloor);
