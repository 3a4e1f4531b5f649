import { quote, UsageError } from '@driftline/schema';
import { once } from 'node:events';
import {
  accessSync,
  constants,
  createWriteStream,
  fstatSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const identityOf = (stats?: Stats): string | undefined =>
  stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
const identity = (path: string): string | undefined => identityOf(statSync(path, { throwIfNoEntry: false }));

/** Refuses, before any work is done, an output file that cannot be written or is one of the inputs. */
export function checkDestination(flag: string, output: string | undefined, inputs: string[]): void {
  if (output === undefined) return;
  const existing = identity(output);
  if (existing && inputs.some((input) => identity(input) === existing)) {
    throw new UsageError(`${flag} ${output} would overwrite an input`);
  }
  requireWritable(flag, output, () =>
    statSync(output, { throwIfNoEntry: false }) ? output : dirname(output),
  );
}

/** Refuses an output file that is the store, whether or not that exists yet. */
export function spareStore(flag: string, output: string | undefined, store: string | undefined): void {
  if (output === undefined || store === undefined) return;
  if ((identity(output) ?? resolve(output)) === (identity(store) ?? resolve(store)))
    throw new UsageError(`${flag} ${output} would overwrite the store; give it a file of its own`);
}

/** `checkDestination` for a file that `replaceFile` will write, which makes the new one beside it. */
export function checkReplacement(flag: string, output: string | undefined, inputs: string[]): void {
  checkDestination(flag, output, inputs);
  const existing = output && identity(output);
  if (!existing) return;
  if (existing === identityOf(fstatSync(process.stdout.fd))) {
    throw new UsageError(`${flag} ${output} would overwrite the standard output; give it a file of its own`);
  }
  requireWritable(flag, output, () => dirname(realpathSync(output)));
}

function requireWritable(flag: string, output: string, place: () => string): void {
  try {
    accessSync(place(), constants.W_OK);
  } catch (error) {
    throw new UsageError(`${flag} ${output}: ${(error as Error).message}`);
  }
}

/**
 * Replaces a file in one step once all of `content` is on disk, so that a failure leaves the old one whole.
 * A device or a pipe is written to as it is.
 */
export async function replaceFile(flag: string, path: string, content: Readable): Promise<void> {
  const { writeFile } = await import('atomically');
  // The library's clean-up would let this signal end the process, where Node reports a failed write.
  process.on('SIGXFSZ', () => undefined);
  const isSpecial = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  try {
    // Given a string in place of a stream, the library would take a short write for a whole one.
    await (isSpecial ? pipeline(content, createWriteStream(path)) : writeFile(path, content));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${flag} ${quote(path)}: cannot be written (${code})`, { cause: error });
  }
}

/** `replaceFile` for text that comes in pieces. */
export class FileReplacement {
  readonly #content = new PassThrough();
  readonly #replaced: Promise<void>;

  constructor(flag: string, path: string) {
    this.#replaced = replaceFile(flag, path, this.#content);
    this.#replaced.catch(() => undefined); // `write` or `finish` throws it
  }

  /** Waits while the disk is behind. */
  async write(text: string): Promise<void> {
    if (text && !this.#content.write(text))
      await Promise.race([once(this.#content, 'drain'), this.#replaced]);
  }

  finish(): Promise<void> {
    this.#content.end();
    return this.#replaced;
  }
}
