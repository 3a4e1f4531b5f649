import { DAY, MINUTE } from '@driftline/core';
import { covers } from '../../summary.ts';
import { estimateTicks } from '../feed.ts';
import { type Case, MOSTLY, SHARE } from '../harness.ts';
import { type Market, openYear, quoteFeed, sampling } from '../quotes.ts';
import { textbookDrift, textbookVol } from '../textbook.ts';

const near = (value: number | undefined, truth: number): boolean => Math.abs((value ?? 0) / truth - 1) <= 0.1;

/** The textbook takes each minute's last print as it stands. */
function weekOfTicks(name: string, more: Partial<Market>, quickPaths?: number): Case {
  const market = { days: 7, spacing: 1000, ...more };
  const truth = Math.sqrt(1 + ((market.jump ?? 0) ** 2 * 365) / market.days);
  return {
    name: `a week of one-second quotes, ${name}`,
    paths: 500,
    quickPaths,
    trial(seed) {
      const minutes: number[] = [];
      const { vol } = estimateTicks(sampling(quoteFeed(market, seed), MINUTE, minutes), { only: 'vol' });
      const textbook = textbookVol(minutes, openYear(market) / MINUTE).value;
      return {
        'median vol ÷ true': [
          { summary: 'median', atLeast: 0.9, atMost: 1.1 },
          (vol?.value ?? 0) / truth,
          textbook / truth,
        ],
        'vol within 10%': [MOSTLY, near(vol?.value, truth), near(textbook, truth)],
      };
    },
  };
}

function minuteQuotes(
  name: string,
  { halfLife, ...more }: Partial<Market> & { halfLife?: string },
  quickPaths?: number,
): Case {
  const market = { days: 1, spacing: MINUTE, ...more };
  const { beta = 0, grid } = market;
  const stepsPerYear = openYear(market) / MINUTE;
  return {
    name: `one-minute quotes, ${name}`,
    paths: 500,
    quickPaths,
    trial(seed) {
      const minutes: number[] = [];
      const { vol, drift, notes } = estimateTicks(sampling(quoteFeed(market, seed), MINUTE, minutes), {
        halfLife,
        only: 'drift,vol',
      });
      const noisy = notes.some(({ code, field }) => code === 'quote-noise' && field === 'vol');
      return {
        'noise reported': [grid ? SHARE : { ...SHARE, atMost: 0.02 }, noisy],
        'vol interval covers': [MOSTLY, covers(vol, 1), covers(textbookVol(minutes, stepsPerYear), 1)],
        'β interval covers': [
          MOSTLY,
          covers(drift.beta, beta),
          covers(textbookDrift(minutes, stepsPerYear).beta, beta),
        ],
      };
    },
  };
}

/** The textbook joins the sessions end to end. */
const closingMarket: Case = {
  name: 'a year of eight-hour weekdays, 0.5 bp grid, overnight vol 60 bp',
  paths: 500,
  trial(seed) {
    const market = { days: 252, spacing: MINUTE, grid: 0.005, overnightVol: 0.6 };
    const [minutes, closes]: number[][] = [[], []];
    const ticks = sampling(sampling(quoteFeed(market, seed), MINUTE, minutes), DAY, closes);
    const { vol, volWithClosures } = estimateTicks(ticks, { only: 'vol,volWithClosures' });
    const daily = textbookVol(closes, 252).value;
    const textbook = textbookVol(minutes, openYear(market) / MINUTE);
    const total = Math.hypot(1, market.overnightVol);
    return {
      '`vol` within 10% of open vol': [MOSTLY, near(vol?.value, 1), near(textbook.value, 1)],
      '`volWithClosures` within 10% of daily closes': [
        MOSTLY,
        near(volWithClosures?.value, daily),
        near(textbook.value, daily),
      ],
      '`volWithClosures` interval covers': [SHARE, covers(volWithClosures, total), covers(textbook, total)],
    };
  },
};

export default [
  weekOfTicks('0.25 bp grid', { grid: 0.0025 }),
  weekOfTicks('0.5 bp grid', { grid: 0.005 }),
  weekOfTicks(
    '0.5 bp grid, irregular, 1 print in 1,000 wrong',
    { grid: 0.005, irregular: true, wrongShare: 0.001 },
    8,
  ),
  weekOfTicks('0.5 bp grid, a 25 bp policy jump', { grid: 0.005, jump: 0.25 }),
  closingMarket,
  minuteQuotes('a day, no noise', {}, 200),
  minuteQuotes('a day, 0.05 bp grid', { grid: 0.0005 }),
  minuteQuotes('a day, 0.5 bp grid', { grid: 0.005 }, 200),
  minuteQuotes('a day, 1 bp grid', { grid: 0.01 }),
  minuteQuotes('a day, rounded to 0.5 bp with no bounce', { grid: 0.005, nearest: true }),
  minuteQuotes('three days, 0.5 bp grid, half-life 6h', { days: 3, grid: 0.005, halfLife: '6h' }),
  minuteQuotes('a week, 0.5 bp grid, β = 2,000', { days: 7, grid: 0.005, beta: 2000 }),
  minuteQuotes('ten sessions, 0.5 bp grid, overnight vol 60 bp', {
    days: 10,
    grid: 0.005,
    overnightVol: 0.6,
  }),
];
