import { readFileSync } from 'node:fs';
import { DAY } from '@driftline/core';
import { dataFile } from '@driftline/testing/data';
import { seriesIn } from '../series.ts';

/** Daily fixings, oldest first, in basis points. */
export interface Series {
  name: string;
  times: number[];
  rates: number[];
  stepsPerYear: number;
}

interface Selection {
  weekdays?: boolean;
  column?: string[];
}

/** The pipeline's default `--max-gap` for daily fixings. */
const LONGEST_GAP = 10 * DAY;

/** Every long daily market series of the real data. */
export async function marketSeries(): Promise<Series[]> {
  return [
    ...(await treasuryTenors()),
    await oneSeries('DGS10', 'fred-dgs10.csv'),
    await oneSeries('DTB3', 'fred-dtb3.csv'),
    await oneSeries('DTB3 from 2000', 'fred-dtb3-observation-date.csv'),
    await oneSeries('Fed funds', 'fred-dff.csv'),
    await oneSeries('Fed funds, 7 days', 'fred-dff.csv', { weekdays: false }),
    await oneSeries('Bund 6m', 'bundesbank-svensson-6m.csv'),
    await oneSeries('CORRA', 'boc-corra.csv', { column: ['AVG.INTWO'] }),
    eurodollar(),
  ];
}

/** Whether a move leads up to the fixing at `index`: not to the first, nor across a gap. */
export function hasMove({ times }: Series, index: number): boolean {
  return index > 0 && index < times.length && times[index] - times[index - 1] <= LONGEST_GAP;
}

/** The dates of the FOMC's scheduled decisions. */
export function fomcDecisions(): number[] {
  const [, ...rows] = readFileSync(dataFile('fomc-decisions.csv'), 'utf8').trim().split('\n');
  return rows.map((row) => Date.parse(row.split(',')[0]));
}

/** The H.15 file's columns, shortest first. Their codes end in the tenor: M03 is 3 months, and Y10 is 10 years. */
async function treasuryTenors(): Promise<Series[]> {
  const tenors = await percentSeries('fed-h15-ddp-cmt.csv');
  return tenors
    .sort((a, b) => a.name.localeCompare(b.name))
    .map((series) => ({
      ...series,
      name: series.name.replace(
        /.*([MY])0?(\d+)_.*/,
        (_, unit: string, count: string) => `Treasury ${count}${unit.toLowerCase()}`,
      ),
    }));
}

async function oneSeries(name: string, file: string, selection?: Selection): Promise<Series> {
  const [series] = await percentSeries(file, selection);
  return { ...series, name };
}

/** The columns of a file of rates in percent. */
async function percentSeries(file: string, { weekdays = true, column }: Selection = {}): Promise<Series[]> {
  const stepsPerYear = weekdays ? 252 : 365;
  const all = await seriesIn(file, { weekdays, column });
  return all.map(({ name, times, rates }) => ({
    name,
    times,
    rates: rates.map((rate) => 100 * rate),
    stepsPerYear,
  }));
}

/** Aït-Sahalia's file has no header, and gives the year, the day of the year, and the rate as a fraction. */
function eurodollar(): Series {
  const rows = readFileSync(dataFile('ait-sahalia-eurodollar-7day.dat'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t').map(Number));
  return {
    name: 'Eurodollar',
    times: rows.map(([year, day]) => Date.UTC(year, 0, day)),
    rates: rows.map(([, , , rate]) => 10_000 * rate),
    stepsPerYear: 252,
  };
}
