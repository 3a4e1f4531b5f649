// For tests: reads content through a real file.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatTime, type OptionsIn, parseOptions, type Reject, type Tick } from '@driftline/schema';
import { type ReadHooks, readOptions } from './options.ts';
import { readTicks } from './read-ticks.ts';

type Content = string | Uint8Array;

export interface Sample {
  ticks: Tick[];
  /** Each tick as `symbol time rate`, without the parts of its time that are zero. */
  lines: string[];
  rejects: Reject[];
  understood: string;
}

/** Reads one file, or several by name. */
export async function readSample(
  content: Content | Record<string, Content>,
  options: OptionsIn<typeof readOptions> = {},
  hooks: ReadHooks = {},
): Promise<Sample> {
  const folder = mkdtempSync(join(tmpdir(), 'driftline-'));
  const files =
    typeof content === 'string' || content instanceof Uint8Array ? { 'rates.csv': content } : content;
  const sample: Sample = { ticks: [], lines: [], rejects: [], understood: '' };
  try {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    const paths = Object.keys(files).map((name) => join(folder, name));
    const onUnderstood = (line: string): void => void (sample.understood += line.slice(folder.length + 1));
    for await (const batch of readTicks(paths, parseOptions(readOptions, options), {
      onUnderstood,
      ...hooks,
    })) {
      for (const tick of batch.ticks) sample.ticks.push(tick);
      for (const reject of batch.rejects) sample.rejects.push(reject);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  sample.lines = sample.ticks.map(
    ({ symbol, time, rate }) =>
      `${symbol} ${formatTime(time).replace(/(?:(?:T00:00)?:00)?\.000Z|Z/, '')} ${rate}`,
  );
  return sample;
}
