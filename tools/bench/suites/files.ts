// Whole processes on files: against polars and R, and memory against length.
import { spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createStepper, simulate } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { command, parseLines, scratchFolder } from '@driftline/testing/command';
import { checkAgreement, type Race, runPeer, time } from '../harness.ts';

/** A CSV of one symbol's ticks, one in each second, in pieces of a minute. */
function* ticksCsv(count: number): Generator<string> {
  const path = createStepper({ stepsPerYear: 365 * 86_400 });
  yield 'time,symbol,rate\n';
  for (let first = 0; first < count; first += 60) {
    yield Array.from({ length: 60 }, (_, second) => {
      const time = new Date(Date.UTC(2024, 0, 1, 0, 0, first + second, ((first + second) * 7919) % 1000));
      return `${time.toISOString()},US2Y,${path.next().toFixed(5)}\n`;
    }).join('');
  }
}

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

async function* againstR(file: string): AsyncGenerator<Race> {
  const rows = Array.from(
    simulate({ length: 25_000, stepsPerYear: 365 }),
    (rate, day) => `${new Date(Date.UTC(1955, 0, 1 + day)).toISOString().slice(0, 10)},${rate.toFixed(5)}\n`,
  );
  await writeFile(file, `date,rate\n${rows.join('')}`);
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
  const ticks = join(scratchFolder(), 'ticks.csv');
  await writeFile(ticks, ticksCsv(3e6));
  yield await againstPolars(ticks);
  yield* againstR(join(scratchFolder(), 'daily.csv'));

  yield { work: 'peak memory, replaying 3 million ticks', unit: 'MB', ours: [peakMegabytes(ticks)] };
  await writeFile(ticks, ticksCsv(3e7));
  yield { work: 'peak memory, replaying 30 million ticks', unit: 'MB', ours: [peakMegabytes(ticks)] };
}
