import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { hasMove, type Series } from './series.ts';

const PYTHON = process.env.PYTHON ?? 'python3';
const SCRIPT = fileURLToPath(new URL('garch.py', import.meta.url));
const CACHE = fileURLToPath(new URL('../../../.cache/garch/', import.meta.url));

/** The version of the `arch` package that PYTHON finds, or null. */
export function archVersion(): string | null {
  const probe = spawnSync(PYTHON, ['-c', 'import arch; print(arch.__version__)'], { encoding: 'utf8' });
  return probe.status === 0 ? probe.stdout.trim() : null;
}

/**
 * GARCH's quantiles for each move of the series, refitted at the start of each month on the `window` moves before;
 * null where it has no fit. Results are cached by their input, the script and the package's version.
 */
export function garchQuantiles(
  series: Series,
  { window, probabilities, version }: { window: number; probabilities: readonly number[]; version: string },
): (number[] | null)[] {
  const ends = [...series.times.keys()].filter((index) => hasMove(series, index));
  const months = ends.map((index) => new Date(series.times[index]).getUTCMonth());
  const input = JSON.stringify({
    moves: ends.map((index) => series.rates[index] - series.rates[index - 1]),
    refits: [...ends.keys()].filter(
      (move) => move === window || (move > window && months[move] !== months[move - 1]),
    ),
    window,
    probabilities,
  });
  const file = `${CACHE}${createHash('sha256').update(version).update(readFileSync(SCRIPT)).update(input).digest('hex')}.json`;
  if (!existsSync(file)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(file, execFileSync(PYTHON, [SCRIPT], { input, maxBuffer: Infinity }));
  }
  return JSON.parse(readFileSync(file, 'utf8')) as (number[] | null)[];
}
