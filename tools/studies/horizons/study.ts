// The rate's quantiles months and years ahead, on the real daily series, out of sample.
import { DAY } from '@driftline/core';
import { DEFAULT_PROBABILITIES, Ewma, quantileLoss, VolFilter } from '@driftline/rates';
import { hasMove, marketSeries, type Series } from '../garch/series.ts';
import { percent, type Table } from '../report.ts';

const FROM = Date.UTC(1985, 0);
const HORIZONS = { '1 month': 21, '3 months': 63, '1 year': 252, '2 years': 504, '5 years': 1260 };
const STEPS = Object.values(HORIZONS);
/** The most that the 1–99% range may be missed, pooled. */
const TARGETS: Record<number, number> = { 63: 0.035, 252: 0.07 };
/** 3%, in basis points, as `yields` takes it. */
const LEAST_USUAL_LEVEL = 300;
/** A short history: some six months. */
const SHORT = 126;

interface Outcome {
  steps: number;
  change: number;
  quantiles: number[];
  /** Of the EWMA times the root of time, and of the last ten years' changes over as many steps. */
  peers: number[][];
}

/** Forecasts made at each month's first fixing from 1985, by a filter that started at `from`. */
function outcomesOf(series: Series, { from = 0, to = series.times.length, warmUp = 252 } = {}): Outcome[] {
  const { times, rates } = series;
  const filter = new VolFilter({ step: DAY, intraday: false, horizons: STEPS });
  const ewma = new Ewma();
  const outcomes: Outcome[] = [];
  const monthOf = (index: number): number => new Date(times[index]).getUTCMonth();
  for (let now = from; now < to; now++) {
    const moved = now > from && hasMove(series, now);
    filter.update({ time: times[now], rate: rates[now], run: Number(moved) });
    if (moved) ewma.update(rates[now] - rates[now - 1]);
    if (now < from + warmUp || times[now] < FROM || monthOf(now) === monthOf(now - 1)) continue;
    const forecast = filter.termStructure({ horizons: STEPS, leastUsualLevel: LEAST_USUAL_LEVEL });
    if ('ok' in forecast) continue;
    STEPS.forEach((steps, at) => {
      // Not past the end, nor across a gap of years.
      if (!(times[now + steps] - times[now] < 2 * steps * DAY)) return;
      const peers = [ewma.quantiles(DEFAULT_PROBABILITIES, steps) ?? [], pastChanges(rates, now, steps)];
      outcomes.push({ steps, change: rates[now + steps] - rates[now], quantiles: forecast[at], peers });
    });
  }
  return outcomes;
}

function pastChanges(rates: number[], now: number, steps: number): number[] {
  const ends = Float64Array.from(
    { length: Math.max(Math.min(2520, now - steps), 0) },
    (_, back) => now - back,
  );
  const changes = ends.map((end) => rates[end] - rates[end - steps]).sort();
  return changes.length
    ? DEFAULT_PROBABILITIES.map((share) => changes[Math.floor(share * changes.length)])
    : [];
}

/** The share of outcomes beyond the quantiles that are `rank` places from each end. */
function missed(outcomes: Outcome[], rank: number): number {
  const isMiss = ({ change, quantiles }: Outcome): boolean =>
    change < quantiles[rank] || change > quantiles[quantiles.length - 1 - rank];
  return outcomes.filter(isMiss).length / outcomes.length;
}

function lossOver(outcomes: Outcome[], peer: number): string {
  const both = outcomes.filter(({ peers }) => peers[peer].length > 0);
  const total = (of: (outcome: Outcome) => number[]): number =>
    both.reduce((sum, outcome) => sum + quantileLoss(of(outcome), outcome.change), 0);
  return (total(({ quantiles }) => quantiles) / total(({ peers }) => peers[peer])).toFixed(2);
}

export async function horizonsStudy(): Promise<Record<string, Table>> {
  const all = (await marketSeries()).filter(({ stepsPerYear }) => stepsPerYear === 252);
  const bySeries = all.map((series) => outcomesOf(series));
  const young = all.flatMap((series) =>
    series.times.flatMap((time, from) =>
      time >= FROM && from % SHORT === 0 && from + 2 * SHORT < series.times.length
        ? outcomesOf(series, { from, to: from + SHORT + 21, warmUp: SHORT })
        : [],
    ),
  );
  const at = (outcomes: Outcome[], steps: number): Outcome[] =>
    outcomes.filter((each) => each.steps === steps);
  const pooled = Object.entries(HORIZONS).map(([name, steps]) => {
    const outcomes = at(bySeries.flat(), steps);
    if (missed(outcomes, 0) > (TARGETS[steps] ?? 1)) process.exitCode = 1;
    const misses = [0, 2, 3].map((rank) => percent(missed(outcomes, rank)));
    return [
      name,
      outcomes.length,
      ...misses,
      lossOver(outcomes, 0),
      lossOver(outcomes, 1),
      percent(missed(at(young, steps), 0)),
    ];
  });
  const each = all.map(({ name }, index) => [
    name,
    ...[63, 252].map((steps) => percent(missed(at(bySeries[index], steps), 0))),
    ...[0, 1].map((peer) => lossOver(at(bySeries[index], 252), peer)),
  ]);
  return {
    Pooled: [
      [
        'horizon',
        'forecasts',
        'outside 1–99%',
        'outside 5–95%',
        'outside 25–75%',
        'loss / EWMA',
        'loss / historical',
        'outside 1–99%, six months seen',
      ],
      ...pooled,
    ],
    'By series': [
      [
        'series',
        'outside 1–99%, 3 months',
        'outside 1–99%, 1 year',
        '1-year loss / EWMA',
        '1-year loss / historical',
      ],
      ...each,
    ],
  };
}
