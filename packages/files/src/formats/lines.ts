import { pipeline, Readable } from 'node:stream';
import { UsageError } from '@driftline/schema';
import { DecodeStream } from 'encoding-sniffer';
import { fileLimits } from '../limits.ts';

/** Text in pieces of whole lines. Every line end becomes `\n`, and only the last piece can lack one. */
export async function* wholeLines(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let partial = '';
  let afterReturn = false;
  for await (const written of texts) {
    let text: string = afterReturn && written.startsWith('\n') ? written.slice(1) : written;
    afterReturn = written.endsWith('\r');
    if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');

    const end = text.lastIndexOf('\n') + 1;
    if (partial.length + (end ? text.indexOf('\n') : text.length) > fileLimits.lineLength) {
      throw new UsageError(`a line is over the limit of ${fileLimits.lineLength} characters`);
    }
    if (end) yield partial + text.slice(0, end);
    partial = end ? text.slice(end) : partial + text;
  }
  if (partial) yield partial;
}

/** Bytes as text, in the encoding that a byte order mark names, or else in `encoding`. */
export function decode(chunks: AsyncIterable<Buffer>, encoding = 'utf-8'): AsyncIterable<string> {
  // Three bytes hold a mark, and none of the HTML declarations that the library would look for next.
  const decoder = new DecodeStream({ defaultEncoding: encoding, maxBytes: 3 });
  return pipeline(Readable.from(chunks, { highWaterMark: 1 }), decoder, () => undefined);
}

export function linesOf(piece: string): string[] {
  return (piece.endsWith('\n') ? piece.slice(0, -1) : piece).split('\n');
}
