import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const root = join(import.meta.dirname, '../..');
/** The built command. */
export const command = join(root, 'dist/driftline.js');

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Starts the built command as a user would: kafkajs changes its defaults under NODE_ENV=test. */
export function startCommand(args: string[], env: NodeJS.ProcessEnv = {}): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, [command, ...args], {
    env: { ...process.env, NODE_ENV: undefined, ...env },
  });
}

export async function runCommand(
  args: string[],
  { input, env }: { input?: string | Uint8Array; env?: NodeJS.ProcessEnv } = {},
): Promise<Outcome> {
  const child = startCommand(args, env);
  child.stdin.on('error', () => undefined).end(input); // the command may exit without reading
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout, stderr };
}

export function parseLines<Line>(ndjson: string): Line[] {
  return ndjson
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Line);
}

let scratchRoot: string | undefined;

/** A new folder that is removed when this process exits. */
export function scratchFolder(): string {
  if (scratchRoot === undefined) {
    const folder = (scratchRoot = mkdtempSync(join(tmpdir(), 'driftline-')));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, 'scratch-'));
}
