import { writeText } from '../output/standard-output.ts';

const CHUNK_CHARACTERS = 65_536;

/** Writes many short texts as few long ones, and takes no more of them while the reader is behind. */
export async function writeChunks(texts: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const text of texts) {
    chunk += text;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    await writeText(chunk);
    chunk = '';
  }
  await writeText(chunk);
}
