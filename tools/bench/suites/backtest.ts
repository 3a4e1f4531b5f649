// The backtest of the 11 Treasury tenors, against the arch package's GARCH with monthly refits, as whole processes.
import { execFileSync } from 'node:child_process';
import type { BacktestResult } from '@driftline/rates';
import { command, parseLines } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import { checkAgreement, type Race, runPeer, time } from '../harness.ts';

/** The length of GARCH's window, and so the warm-up of both. */
const WINDOW = '1440';

export default async function* backtest(): AsyncGenerator<Race> {
  if (!hasData) return;
  const file = dataFile('fed-h15-ddp-cmt.csv');
  const run = (): string =>
    execFileSync(process.execPath, [command, 'backtest', file, '--warm-up', WINDOW], {
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    });

  // The peer takes minutes, so it runs once.
  const start = performance.now();
  const theirs = runPeer<{ days: number; loss: number }[]>('backtest.py', [file, WINDOW]);
  const elapsed = performance.now() - start;
  if (theirs) {
    const ours = parseLines<BacktestResult>(run()).flatMap(
      ({ steps, total }) => (steps === 1 && total) || [],
    );
    // The days are the same but for 20 after the 20-year's long gap, on which we give no forecast.
    checkAgreement(
      'arch, in the days scored,',
      theirs.map(({ days }) => days),
      ours.map(({ outcomes }) => outcomes),
      0.002,
    );
    // The models differ, so their losses are only alike.
    checkAgreement(
      'arch, in its loss,',
      theirs.map(({ loss }) => loss / 100),
      ours.map(({ loss }) => loss.forecast),
      0.1,
    );
  }
  yield {
    work: 'backtest 11 Treasury tenors from 1962 at 1 and 10 steps, whole process',
    unit: 'ms',
    ours: await time(run, 3),
    peers: [
      { name: 'arch, refitted monthly (1 step, no tests or benchmarks)', samples: theirs && [elapsed] },
    ],
    target: 20,
  };
}
