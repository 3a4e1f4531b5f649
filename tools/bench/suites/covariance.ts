// A basket's covariance, against cvxcovariance's combined iterated EWMA, which gives a forecast with every step.
import { DAY, isFailure, seededRandom } from '@driftline/core';
import { CovarianceFilter } from '@driftline/rates';
import { checkAgreement, fileOf, type Race, runPeer, time } from '../harness.ts';

const DAYS = 1000;
const PER_STEP = { stepsPerYear: 1 };

/** Rates that one factor moves, and a little noise of their own. */
function curveOf(size: number): number[][] {
  const { normal } = seededRandom(1);
  let rates = Array<number>(size).fill(0);
  return Array.from({ length: DAYS }, () => {
    const common = normal();
    return (rates = rates.map((rate) => rate + common + 0.3 * normal()));
  });
}

function filtered(rows: number[][], afterStep?: (filter: CovarianceFilter) => unknown): CovarianceFilter {
  const filter = new CovarianceFilter({ step: DAY, intraday: false, tenors: rows[0].map((_, at) => at + 1) });
  rows.forEach((rates, run) => {
    filter.update({ time: (run + 2 * Math.floor(run / 5)) * DAY, rates, run });
    afterStep?.(filter);
  });
  return filter;
}

export default async function* covariance(): AsyncGenerator<Race> {
  const rows = curveOf(10);
  const moves = rows.slice(1).flatMap((rates, day) => rates.map((rate, at) => rate - rows[day][at]));
  const theirs = runPeer<{ step: number; sds: number[] }>('covariance.py', [
    fileOf(Float64Array.from(moves)),
    '10',
  ]);
  const last = filtered(rows).read(PER_STEP);
  // The models differ, so their vols are only alike.
  if (theirs) checkAgreement('cvxcovariance', theirs.sds, isFailure(last) ? [] : last.vol, 0.3);
  const peers = [{ name: 'cvxcovariance', samples: theirs && [theirs.step] }];
  const perStep = (work: () => unknown, repeats = 9): Promise<number[]> => time(work, repeats, 1000 / DAYS);

  yield {
    work: 'a covariance step for 10 tenors',
    unit: 'µs',
    ours: await perStep(() => filtered(rows)),
    peers,
    target: 50,
  };
  yield {
    work: 'the same, and its forecast and factors',
    unit: 'µs',
    ours: await perStep(() => filtered(rows, (filter) => filter.read(PER_STEP))),
    peers,
  };

  const many = curveOf(200);
  const large = filtered(many);
  yield {
    work: 'a covariance step for 200 members',
    unit: 'µs',
    ours: await perStep(() => filtered(many), 2),
  };
  yield { work: 'their forecast and factors', unit: 'ms', ours: await time(() => large.read(PER_STEP)) };
  for (const [size, filter] of [
    [10, filtered(rows)],
    [200, large],
  ] as const)
    yield {
      work: `stored covariance of ${size} members`,
      unit: 'kB',
      ours: [JSON.stringify(filter.snapshot()).length / 1000],
    };
}
