import { UsageError } from '@driftline/schema';
import { accessSync, constants, statSync } from 'node:fs';
import { dirname } from 'node:path';

function identity(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** Refuses, before any work is done, an output file that cannot be written or is one of the inputs. */
export function checkDestination(flag: string, output: string | undefined, inputs: string[]): void {
  if (output === undefined) return;
  const existing = identity(output);
  if (existing && inputs.some((input) => identity(input) === existing)) {
    throw new UsageError(`${flag} ${output} would overwrite an input`);
  }
  try {
    accessSync(statSync(output, { throwIfNoEntry: false }) ? output : dirname(output), constants.W_OK);
  } catch (error) {
    throw new UsageError(`${flag} ${output}: ${(error as Error).message}`);
  }
}
