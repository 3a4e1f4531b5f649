// The replays that users run most, on real rates, as whole commands that take turns with the release's.
import { join } from 'node:path';
import type { Estimate } from '@driftline/rates/record';
import { parseLines, root } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import { checkAgreement, type Race } from '../harness.ts';
import { RELEASE, releaseDist } from '../release.ts';
import { type Replay, replay } from '../replays.ts';

const REPEATS = 3;
const BILLS = join(root, 'data/us-treasury-3m.csv');

interface Job {
  work: string;
  args: string[];
  /** Options that the release lacks. */
  ourOwn?: string[];
  target: number;
}

/** The vols of the last estimates. */
function volsOf({ lines }: Replay): number[] {
  return parseLines<Estimate>(lines.slice(-1000).join('\n')).map(({ vol }) => vol?.value ?? 0);
}

function race({ work, args, ourOwn = [], target }: Job): Race {
  const dist = releaseDist();
  const [ours, theirs]: number[][] = [[], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const own = replay([...args, ...ourOwn]);
    ours.push(own.milliseconds / 1000);
    if (!dist) continue;
    const other = replay(args, join(dist, 'driftline.js'));
    checkAgreement(RELEASE, volsOf(other), volsOf(own), 1e-9);
    theirs.push(other.milliseconds / 1000);
  }
  return { work, unit: 's', ours, peers: [{ name: RELEASE, samples: dist ? theirs : undefined }], target };
}

function* treasuryCurve(): Generator<Race> {
  const file = dataFile('fed-h15-ddp-cmt.csv');
  const args = [file, '--from', '2014-01-01', '--every', '1d'];
  const whole = race({ work: '11 Treasury tenors, daily from 2014', args, target: 6 });
  yield whole;

  const seconds = (...line: string[]): number[] =>
    Array.from({ length: REPEATS }, () => replay(line).milliseconds / 1000);
  yield {
    work: "the same with `--only forecast,vol --format csv`, against the release's whole estimates",
    unit: 's',
    ours: seconds(...args, '--only', 'forecast,vol', '--format', 'csv'),
    peers: whole.peers,
    target: 25,
  };

  const { time } = JSON.parse(replay([file, '--only', 'level']).lines[0]) as Estimate;
  yield {
    work: 'the same tenors from 1962, daily with `--emit-from` their last day',
    unit: 's',
    ours: seconds(file, '--every', '1d', '--emit-from', time),
    peers: [{ name: 'Driftline without `--every`', samples: seconds(file, '--window', '1440') }],
    target: 1,
  };
}

export default function* release(): Generator<Race> {
  const [daily, weekly] = [
    [BILLS, '--every', '1d'],
    [BILLS, '--every', '1w', '--unit', 'percent'],
  ];
  yield race({
    work: 'daily estimates of the 3-month bill, on one thread',
    args: daily,
    ourOwn: ['--threads', '1'],
    target: 4,
  });
  if (hasData) yield* treasuryCurve();
  for (const more of ['--with yields', '--drift kernel-gmm'])
    yield race({
      work: `weekly estimates of the bill, \`${more}\``,
      args: [...weekly, ...more.split(' ')],
      target: 5,
    });
}
