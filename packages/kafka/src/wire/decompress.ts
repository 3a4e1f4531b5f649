import { gunzipSync } from 'node:zlib';

/** The most that one compressed batch may unpack to. Producers' batches are about a megabyte at most. */
export const MAX_BATCH_BYTES = 2 ** 26;

/**
 * A zstd frame that holds nothing and does not state its size. The library sizes its output by the first frame's word
 * if there is one, so with this in front it is our limit that counts.
 */
const EMPTY_FRAME = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0, 1, 0, 0]);
/** How the library's message ends for ZSTD_error_dstSize_tooSmall. */
const OUTPUT_FULL = 'code -70';

let zstd: Promise<typeof import('@bokuweb/zstd-wasm')> | undefined;

async function unzstd(packed: Buffer): Promise<Buffer> {
  zstd ??= import('@bokuweb/zstd-wasm').then((library) => library.init().then(() => library));
  const { decompress } = await zstd;
  try {
    const bytes = decompress(Buffer.concat([EMPTY_FRAME, packed]), { defaultHeapSize: MAX_BATCH_BYTES });
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  } catch (error) {
    throw (error as Error).message.endsWith(OUTPUT_FULL) ? new RangeError('too large') : error;
  }
}

/** By the number that a batch gives its codec. Snappy and LZ4 cannot expand without bound. All but gzip load on first use. */
const codecs: Record<number, (packed: Buffer) => Buffer | Promise<Buffer>> = {
  1: (packed) => gunzipSync(packed, { maxOutputLength: MAX_BATCH_BYTES }),
  2: async (packed) => (await import('kafkajs-snappy')).default().decompress(packed),
  3: async (packed) => new (await import('@2l/kafkajs-lz4')).default().codec().decompress(packed),
  4: unzstd,
};

/** The records of a compressed batch, or undefined if they are past the limit. */
export async function decompress(codec: number, packed: Buffer): Promise<Buffer | undefined> {
  try {
    const bytes = await codecs[codec](packed);
    return bytes.length > MAX_BATCH_BYTES ? undefined : bytes;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
