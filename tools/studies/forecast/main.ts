// `npm run study:forecast`: how well each vol curve predicts the next day's move, out of sample, on real rates.
import { hasData } from '@driftline/testing/data';
import { forecasters } from './forecasters.ts';
import { yearlyGains } from './score.ts';
import { seriesIn } from './series.ts';

/** The defaults were chosen on the 10-year Treasury yield, CORRA and the Eurodollar rate, so none is scored. */
const SCORED = ['fred-dtb3.csv', 'fred-dff.csv', 'bundesbank-svensson-6m.csv', 'fed-h15-ddp-cmt.csv'];
const TEN_YEAR = 'RIFLGFCY10_N.B';
const REFITS = { monthly: 21, yearly: 252 };

function cell(gains: number[]): string {
  const wins = gains.filter((gain) => gain > 0).length;
  const mean = gains.reduce((sum, gain) => sum + gain, 0) / gains.length;
  return `${wins} (${Math.round((100 * wins) / gains.length)}%), ${mean.toFixed(2)}`;
}

/** `gains` holds each forecaster's, by year. */
function printRow(name: string, gains: number[][]): void {
  console.log(`| ${[name, gains[0].length, ...gains.map(cell)].join(' | ')} |`);
}

if (!hasData) process.exit(2);
const files = await Promise.all(SCORED.map((file) => seriesIn(file)));
const series = files.flat().filter(({ name }) => name !== TEN_YEAR);

console.log('Years in which each beats constant vol, and its mean gain in log-likelihood a day.');
for (const [how, refit] of Object.entries(REFITS)) {
  console.log(
    `\n| refitted ${how} | years | ${Object.keys(forecasters).join(' | ')} |\n|---|--:|--:|--:|--:|`,
  );
  const rows = series.map((each) => {
    const gains = Object.values(forecasters).map((forecaster) => yearlyGains(each, forecaster, refit));
    printRow(each.name, gains);
    return gains;
  });
  printRow(
    'all',
    Object.keys(forecasters).map((_, column) => rows.flatMap((gains) => gains[column])),
  );
}
