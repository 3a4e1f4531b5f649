// Writing to standard output, and what happens when that fails.
import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';

let filesToFinish = false;
const closed = new Set<NodeJS.WriteStream>();

/** A reader that has seen enough, such as `head`, ends the process quietly. Any other failure goes to `fail`. */
export function watchStandardStreams(fail: (error: unknown) => void): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') fail(error);
      else if (filesToFinish) closed.add(stream);
      else process.exit(0);
    });
  }
}

/** From now on the process goes on when its reader leaves, because it has files to finish. */
export function outliveReader(): void {
  filesToFinish = true;
}

/** Writes all of the text or throws, and waits while the reader is behind. */
export async function writeText(
  text: string | Uint8Array,
  stream: NodeJS.WriteStream & { fd: number } = process.stdout,
): Promise<void> {
  if (text.length === 0 || closed.has(stream)) return;
  try {
    // To a file, Node's stream takes a short write for a whole one.
    if (fstatSync(stream.fd).isFile()) writeFileSync(stream.fd, text);
    else if (!stream.write(text)) await once(stream, 'drain');
  } catch (error) {
    if (!closed.has(stream))
      throw new Error(`the output is incomplete: ${(error as Error).message}`, { cause: error });
  }
}
