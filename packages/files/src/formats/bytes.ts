import { createReadStream } from 'node:fs';
import { addAbortSignal, pipeline, Readable } from 'node:stream';
import { UsageError } from '@driftline/schema';
import { fileLimits } from '../limits.ts';
import { lookAhead, rejoin } from './look-ahead.ts';

/** Something to read. */
export interface Input {
  /** A path, or `-`. */
  path: string;
  /** Undefined for a pipe, which can be read only once. */
  size: number | undefined;
  /** Aborting closes it. */
  signal: AbortSignal;
  onBytes?: (count: number) => void;
}

export interface Bytes {
  container: 'text' | 'zip' | 'parquet' | 'xls';
  compressed: boolean;
  chunks: AsyncIterable<Buffer>;
}

const CHUNK_SIZE = 2 ** 16;
const GZIP = '1f8b';
const CONTAINERS: Record<string, Bytes['container'] | undefined> = {
  '504b0304': 'zip',
  '50415231': 'parquet',
  d0cf11e0: 'xls',
};

/** Opens an input, unpacks gzip, and tells the container by its first bytes rather than by its name. */
export async function openBytes(input: Input): Promise<Bytes> {
  let { signature, chunks } = await signed(read(input));
  const compressed = signature.startsWith(GZIP);
  if (compressed) ({ signature, chunks } = await signed(gunzip(chunks)));
  return { container: CONTAINERS[signature] ?? 'text', compressed, chunks };
}

/** Large reads cost least, and small chunks keep what is made of them in the processor's cache. */
async function* read({ path, signal, onBytes }: Input): AsyncGenerator<Buffer> {
  const stream = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 8 * CHUNK_SIZE });
  for await (const bytes of addAbortSignal(signal, stream) as AsyncIterable<Buffer>) {
    onBytes?.(bytes.length);
    for (let at = 0; at < bytes.length; at += CHUNK_SIZE) yield bytes.subarray(at, at + CHUNK_SIZE);
  }
}

async function signed(
  chunks: AsyncIterable<Buffer>,
): Promise<{ signature: string; chunks: AsyncIterable<Buffer> }> {
  const start = await lookAhead(chunks, (chunk) => chunk.length, 4);
  return { signature: Buffer.concat(start.head).toString('hex', 0, 4), chunks: rejoin(start) };
}

async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { createGunzip } = await import('node:zlib');
  try {
    // A failure at either end reaches the reader of the last stream.
    yield* pipeline(Readable.from(chunks), createGunzip({ chunkSize: CHUNK_SIZE }), () => undefined);
  } catch (error) {
    throw damaged('gzip', error);
  }
}

/** All the chunks of a format that cannot be streamed. */
export async function readWhole(chunks: AsyncIterable<Buffer>, format: string): Promise<Buffer> {
  const { head, rest } = await lookAhead(chunks, (chunk) => chunk.length, fileLimits.wholeBytes + 1);
  if (!rest) return Buffer.concat(head);
  throw new UsageError(
    `${format} is read whole, and this is over the limit of ${fileLimits.wholeBytes / 2 ** 20} MiB; use CSV or NDJSON`,
  );
}

/** A library's failure to decode a file, as the user should see it. */
export function damaged(format: string, error: unknown): UsageError {
  return error instanceof UsageError
    ? error
    : new UsageError(`truncated or damaged ${format} (${(error as Error).message.slice(0, 120)})`);
}
