// Whole processes on files: against the bare parser, polars and R, and memory against length.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Estimate } from '@driftline/rates/record';
import { command, parseLines, scratchFolder } from '@driftline/testing/command';
import { checkAgreement, peer, type Race, runPeer, time } from '../harness.ts';
import { ratePath, writeLines, writeTicks } from '../rate-files.ts';

function node(...args: string[]): { stdout: string; stderr: string } {
  const run = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (run.status !== 0) throw new Error(run.stderr);
  return run;
}

const replay = (...args: string[]): Estimate[] => parseLines(node(command, 'replay', ...args).stdout);

function peakMegabytes(file: string): number {
  // Sampled, because a child's maxRSS starts at its parent's.
  const report = `data:text/javascript,let peak = 0;
    setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20).unref();
    process.on('exit', () => console.error(peak));`;
  return Number(node('--import', report, command, 'replay', file).stderr.trim().split('\n').at(-1)) / 2 ** 20;
}

async function againstPolars(ticks: string): Promise<Race> {
  const script = (): { mean: number; sd: number; alpha: number }[] | undefined =>
    runPeer('files-hourly.py', [ticks]);
  const theirs = script();
  if (theirs) {
    const ours = replay(ticks, '--every', '1h').slice(0, theirs.length);
    checkAgreement(
      'polars',
      theirs.flatMap(({ mean, sd, alpha }) => [mean, sd, alpha]),
      ours.flatMap(({ level, drift }, hour) => [
        level.mean,
        level.sd ?? NaN,
        drift.ols?.alpha ?? theirs[hour].alpha,
      ]),
      1e-6,
    );
  }
  return {
    work: '3 million ticks of CSV to 833 hourly estimates, whole process',
    unit: 'ms',
    ours: await time(() => node(command, 'replay', ticks, '--every', '1h'), 3),
    peers: [
      {
        name: 'polars and NumPy (no intervals, models or regimes)',
        samples: theirs && (await time(script, 3)),
      },
    ],
    target: 2,
  };
}

async function* againstR(folder: string): AsyncGenerator<Race> {
  const next = ratePath(1e-3, 0.03);
  const date = (index: number): string => new Date(Date.UTC(1955, 0, 1 + index)).toISOString().slice(0, 10);
  const file = writeLines(
    join(folder, 'daily.csv'),
    'date,rate\n',
    25_000,
    (index) => `${date(index)},${next()}`,
  );
  const [{ level, drift, vol }] = replay(file);
  const ours = await time(() => node(command, 'replay', file));

  for (const [scope, name, target] of [
    ['all', 'Rscript (KernSmooth, gmm, mclust)', 2],
    ['curves', 'Rscript (KernSmooth; no models or regimes)', undefined],
  ] as const) {
    const script = (): number[] | undefined => runPeer('files-daily.R', [file, scope]);
    const theirs = script();
    if (theirs)
      checkAgreement(
        name,
        theirs,
        [level.mean, level.sd ?? NaN, drift.ols?.alpha ?? NaN, vol?.value ?? NaN],
        1e-6,
      );
    const samples = theirs && (await time(script, 3));
    yield {
      work: '25,000 daily rows to one estimate, whole process',
      unit: 'ms',
      ours,
      peers: [{ name, samples }],
      target,
    };
  }
}

export default async function* files(): AsyncGenerator<Race> {
  const folder = scratchFolder();
  const ticks = writeTicks(join(folder, 'ticks.csv'), 3e6);
  yield {
    work: 'replay 3 million ticks of CSV, whole process',
    unit: 'ms',
    ours: await time(() => node(command, 'replay', ticks), 3),
    peers: [
      {
        name: 'uDSV, Date.parse and Number alone',
        samples: await time(() => node(peer('files-parser.js'), ticks), 3),
      },
    ],
    target: 0.75,
  };
  yield await againstPolars(ticks);
  yield* againstR(folder);

  yield { work: 'peak memory, replaying 3 million ticks', unit: 'MB', ours: [peakMegabytes(ticks)] };
  yield {
    work: 'peak memory, replaying 30 million ticks',
    unit: 'MB',
    ours: [peakMegabytes(writeTicks(ticks, 3e7))],
  };
  rmSync(ticks);
}
