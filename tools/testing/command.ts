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

/** The note's code, as NDJSON and CSV give it, or its message, as the terminal does. */
const INTERNAL_ERROR = /(internal-error|A section failed).{0,200}/;

function refuseInternalError(output: string, args: string[]): void {
  const [note] = INTERNAL_ERROR.exec(output) ?? [];
  if (note) throw new Error(`driftline ${args.join(' ')} printed an internal-error note: ${note}`);
}

/** Starts the built command as a user would: kafkajs changes its defaults under NODE_ENV=test. */
function spawnCommand(args: string[], env: NodeJS.ProcessEnv = {}): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, [command, ...args], {
    env: { ...process.env, NODE_ENV: undefined, ...env },
  });
}

/** Starts the built command. An `internal-error` note in what is read from it fails the test run. */
export function startCommand(args: string[], env?: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams {
  const child = spawnCommand(args, env);
  let recent = '';
  // Unlike `on`, this does not start the stream flowing, so a test may still leave the output unread.
  child.stdout.prependListener('data', (chunk: Buffer | string) =>
    refuseInternalError((recent = recent.slice(-20) + chunk.toString()), args),
  );
  return child;
}

/** Runs the built command to its end. It rejects if the output holds an `internal-error` note. */
export async function runCommand(
  args: string[],
  { input, env }: { input?: string | Uint8Array; env?: NodeJS.ProcessEnv } = {},
): Promise<Outcome> {
  const child = spawnCommand(args, env);
  child.stdin.on('error', () => undefined).end(input); // the command may exit without reading
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  refuseInternalError(stdout, args);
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
