// How well each vol curve predicts the next day's move, out of sample, on real rates.
import type { Table } from '../report.ts';
import { seriesIn } from '../series.ts';
import { mean } from '../summary.ts';
import { forecasters } from './forecasters.ts';
import { yearlyGains } from './score.ts';

/** The defaults were chosen on the 10-year Treasury yield, CORRA and the Eurodollar rate, so none is scored. */
const SCORED = ['fred-dtb3.csv', 'fred-dff.csv', 'bundesbank-svensson-6m.csv', 'fed-h15-ddp-cmt.csv'];
const TEN_YEAR = 'RIFLGFCY10_N.B';
const TITLE = 'years in which each beats constant vol, and its mean gain in log-likelihood a day.';

function cell(gains: number[]): string {
  const wins = gains.filter((gain) => gain > 0).length;
  return `${wins} (${Math.round((100 * wins) / gains.length)}%), ${mean(gains).toFixed(2)}`;
}

export async function forecastStudy(): Promise<Record<string, Table>> {
  const files = await Promise.all(SCORED.map((file) => seriesIn(file)));
  const series = files.flat().filter(({ name }) => name !== TEN_YEAR);
  function tableOf(refit: number): Table {
    const rows = series.map((each) => ({
      name: each.name,
      gains: Object.values(forecasters).map((forecaster) => yearlyGains(each, forecaster, refit)),
    }));
    rows.push({
      name: 'all',
      gains: rows[0].gains.map((_, column) => rows.flatMap(({ gains }) => gains[column])),
    });
    return [
      ['series', 'years', ...Object.keys(forecasters)],
      ...rows.map(({ name, gains }) => [name, gains[0].length, ...gains.map(cell)]),
    ];
  }
  return { [`Refitted monthly: ${TITLE}`]: tableOf(21), [`Refitted yearly: ${TITLE}`]: tableOf(252) };
}
