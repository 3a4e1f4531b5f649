import { StringDecoder } from 'node:string_decoder';
import { UsageError } from '@driftline/schema';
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

/** Bytes as text, less a byte-order mark. Node's own UTF-8 decoder is eight times as fast as a streaming TextDecoder. */
export async function* decode(chunks: AsyncIterable<Buffer>, encoding?: string): AsyncGenerator<string> {
  const [utf8, other] = [new StringDecoder(), encoding && new TextDecoder(encoding)];
  for await (const chunk of chunks) {
    yield other ? other.decode(chunk, { stream: true }) : utf8.write(chunk).replace(/^\ufeff/, '');
  }
}

export function linesOf(piece: string): string[] {
  return (piece.endsWith('\n') ? piece.slice(0, -1) : piece).split('\n');
}
