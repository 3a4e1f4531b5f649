// Whole runs of `replay`, from the start of the process to the last byte written.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '@driftline/core';
import type { Estimate } from '@driftline/rates/record';
import { command, parseLines, scratchFolder } from '@driftline/testing/command';
import { timeCommand } from './harness.ts';

export interface Replay {
  milliseconds: number;
  /** What it printed, a line at a time. */
  lines: string[];
}

const output = join(scratchFolder(), 'output');

/** Runs a build's `replay` into a file. */
export function replay(args: string[], program = command): Replay {
  const milliseconds = timeCommand(['replay', ...args], output, program);
  return { milliseconds, lines: readFileSync(output, 'utf8').trimEnd().split('\n') };
}

/** The first estimate whose window is `observations` long, or the one `later` steps after it. */
export function estimateAt({ lines }: Replay, observations: number, later: number): Estimate {
  const full = lines.findIndex((line) => line.includes(`"observations":${observations},`));
  return parseLines<Estimate>(lines[full + later])[0];
}

/** A new CSV file of one rate for each day. */
export function dailyFile(rates: Float64Array): string {
  const file = join(scratchFolder(), 'daily.csv');
  const rows = Array.from(
    rates,
    (rate, day) => `${new Date(day * DAY).toISOString().slice(0, 10)},${rate}\n`,
  );
  writeFileSync(file, `date,rate\n${rows.join('')}`);
  return file;
}
