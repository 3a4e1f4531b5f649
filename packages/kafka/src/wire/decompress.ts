import { gunzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';

/** The most that one compressed batch may unpack to. Producers' batches are about a megabyte at most. */
export const MAX_BATCH_BYTES = 2 ** 26;

function unzstd(packed: Buffer): Buffer {
  const blocks: Uint8Array[] = [];
  let size = 0;
  new Decompress((block) => {
    if ((size += block.length) > MAX_BATCH_BYTES) throw new RangeError('too large');
    blocks.push(block);
  }).push(packed, true);
  return Buffer.concat(blocks);
}

/** By the number that a batch gives its codec. Snappy and LZ4 cannot expand without bound, and load on first use. */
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
