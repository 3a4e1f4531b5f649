import { spawnSync } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command, scratchFolder } from '@driftline/testing/command';

/** Repeated measurements of one program. Without samples, it is not installed. */
export interface Entry {
  name: string;
  samples?: number[];
}

/** One line of the table. Every unit is a cost, so less is better and the ratio is the best peer's over ours. */
export interface Race {
  work: string;
  unit: string;
  ours: number[];
  peers?: Entry[];
  /** The ratio to reach. */
  target?: number;
}

/** The default export of a file in `suites/`. It checks that peers give our answer before it yields their times. */
export type Suite = () => AsyncIterable<Race> | Iterable<Race>;

/** Milliseconds per call of `work` times `scale`, `repeats` times, after one call to warm up. */
export async function time(work: () => unknown, repeats = 5, scale = 1): Promise<number[]> {
  const samples: number[] = [];
  for (let repeat = 0; repeat <= repeats; repeat++) {
    const start = performance.now();
    await work();
    samples.push(scale * (performance.now() - start));
  }
  return samples.slice(1);
}

/** The milliseconds of one whole run of a build's command, whose output goes to the file `output`. */
export function timeCommand(args: string[], output: string, program = command): number {
  const file = openSync(output, 'w');
  const start = performance.now();
  const run = spawnSync(process.execPath, [program, ...args], { stdio: ['ignore', file, 'pipe'] });
  const milliseconds = performance.now() - start;
  closeSync(file);
  if (run.status !== 0) throw new Error(String(run.stderr));
  return milliseconds;
}

/** The path of a script in `peers/`. */
export const peer = (name: string): string => join(import.meta.dirname, 'peers', name);

/** A new file of `values` as raw doubles, for a peer to read. */
export function fileOf(values: Float64Array): string {
  const file = join(scratchFolder(), 'values.f64');
  writeFileSync(file, values);
  return file;
}

/** Runs an R or Python script in `peers/` that prints JSON. Undefined if the interpreter or a package is not installed. */
export function runPeer<Result>(script: string, args: string[] = []): Result | undefined {
  const interpreter = script.endsWith('.R') ? 'Rscript' : (process.env.PYTHON ?? 'python3');
  const run = spawnSync(interpreter, [peer(script), ...args], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (run.error || /ModuleNotFoundError|there is no package called/.test(run.stderr)) return undefined;
  if (run.status !== 0) throw new Error(`${script} failed: ${run.stderr}`);
  return JSON.parse(run.stdout) as Result;
}

/** Stops the benchmark unless a peer's figures are ours, to `tolerance` of the largest. */
export function checkAgreement(
  name: string,
  theirs: ArrayLike<number>,
  ours: ArrayLike<number>,
  tolerance: number,
): void {
  const own = Array.from(ours);
  const error = Math.max(...own.map((value, index) => Math.abs(value - theirs[index])));
  const size = Math.max(...own.map(Math.abs));
  if (!(error <= tolerance * size)) throw new Error(`${name} disagrees with us by ${error / size}`);
}
