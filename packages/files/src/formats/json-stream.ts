import { PassThrough } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { parseChunked } from '@discoveryjs/json-ext';
import { quote, UsageError } from '@driftline/schema';
import { fileLimits } from '../limits.ts';
import { damaged } from './bytes.ts';
import { columnsOf, isObject, isTickRecord, type RecordArray, recordArrays } from './json.ts';

/** Characters after which an array that is still growing is taken for the document's records. */
const ENOUGH_TO_CHOOSE = 2 ** 20;

/** Consecutive records of a document, and the characters that they took. */
export interface RecordBatch extends RecordArray {
  size: number;
}

/**
 * The records of a JSON document in batches, as it is parsed. Those that have been passed on are not kept.
 * The parser documents `currentRootValue`, but not when it adds to it, nor that records may be taken out. So its version
 * is pinned, and a property test holds it to both. Parsers that emit each record take 2.5 to 7 times as long.
 */
export function streamRecords(texts: AsyncIterable<string>): AsyncIterable<RecordBatch> {
  const batches = new PassThrough({ objectMode: true, highWaterMark: 1 });
  parse(texts, (batch) => new Promise((resolve) => batches.write(batch, () => resolve()))).then(
    () => batches.end(),
    (error: Error) => batches.destroy(error instanceof SyntaxError ? damaged('JSON', error) : error),
  );
  return batches;
}

async function parse(
  texts: AsyncIterable<string>,
  pass: (batch: RecordBatch) => Promise<void>,
): Promise<void> {
  let document: unknown;
  let complete = false;
  let path: string[] | undefined;
  let size = 0;

  async function* pieces(): AsyncGenerator<string> {
    for await (const text of texts) {
      // The parser adds what it has read to the document whenever a piece ends deeper than it began.
      const cut = Math.max(text.lastIndexOf('{'), text.lastIndexOf('[')) + 1;
      yield* [text.slice(0, cut), text.slice(cut)];
      size += text.length;
      if (!path && !complete && size >= ENOUGH_TO_CHOOSE) path = growingArray(document)?.path;
      const records = path ? (valueAt(document, path) as unknown[]) : [];
      if (path && records.length > 1) {
        // The last may be unfinished.
        await pass({ path, records: records.splice(0, records.length - 1), size });
        size = 0;
      } else if (size > fileLimits.jsonHeld) {
        throw new UsageError(
          `over the limit of ${fileLimits.jsonHeld} characters of JSON in one record, or outside one array of records`,
        );
      }
    }
  }
  await parseChunked(pieces, {
    onChunk(_parsed, _chunk, _pending, state) {
      document = state.currentRootValue;
      complete = state.rootValuesCount > 0;
    },
  });
  if (!complete) throw damaged('JSON', new Error('it ends before its last bracket'));
  await pass({ ...(path ? remainder(document, path) : allRecords(document)), size });
}

function valueAt(document: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown>)[key], document);
}

/** The array of records that the parser is in: each key on the way to it is the latest of its object. */
function growingArray(document: unknown): RecordArray | undefined {
  return recordArrays(document).find(({ path }) =>
    path.every((key, depth) => Object.keys(valueAt(document, path.slice(0, depth)) as object).at(-1) === key),
  );
}

/** The arrays whose records have the fields of these. */
function arraysLike(records: unknown[], arrays: RecordArray[]): RecordArray[] {
  const fields = (some: unknown[]): string | undefined => columnsOf(some.slice(-1))?.join();
  return arrays.filter((other) => fields(other.records) && fields(other.records) === fields(records));
}

function remainder(document: unknown, path: string[]): RecordArray {
  const records = valueAt(document, path) as unknown[];
  const other = arraysLike(records, recordArrays(document)).find((array) => array.records !== records);
  if (other) {
    throw new UsageError(
      `it has records at both ${quote(path.join('.'))} and ${quote(other.path.join('.'))}; give each its own file`,
    );
  }
  return { path, records };
}

/** Whether records only repeat one end of a longer array, as a response's "latest" does. */
function isExcerpt(records: unknown[], all: unknown[]): boolean {
  const ends = [all.slice(0, records.length), all.slice(-records.length)];
  return records.length < all.length && ends.some((end) => isDeepStrictEqual(end, records));
}

/** The longest array of a whole document. Several with the same fields are one table, with a column that tells them apart. */
function allRecords(document: unknown): RecordArray {
  const arrays = recordArrays(document).sort((a, b) => b.records.length - a.records.length);
  if (arrays.length === 0) return { path: [], records: isTickRecord(document) ? [document] : [] };
  const alike = arraysLike(arrays[0].records, recordArrays(document)).filter(
    ({ records }) => !isExcerpt(records, arrays[0].records),
  );
  if (alike.length < 2) return arrays[0];

  // Each is named by a text beside it, or by a key above it.
  const namesOf = ({ path }: RecordArray): unknown[] => [
    ...Object.values(valueAt(document, path.slice(0, -1)) as Record<string, unknown>).filter(
      (value) => typeof value === 'string',
    ),
    ...path,
  ];
  const names = alike.map(namesOf);
  const at = names[0].findIndex((_, index) => new Set(names.map((own) => own[index])).size === alike.length);
  const records = alike.flatMap((array, index) => {
    const series = names[index][at] ?? array.path.join('.');
    return array.records.map((record) => (isObject(record) ? { ...record, series, ...record } : record));
  });
  return { path: [], records };
}
