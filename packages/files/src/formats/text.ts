import { UsageError } from '@driftline/schema';
import type { RowBlock } from '../cells/cell.ts';
import { fileLimits } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { spread } from '../table/sample.ts';
import { damaged, tooLargeToHold } from './bytes.ts';
import { commonSeparator, CsvSplitter, guessSeparator } from './csv.ts';
import { columnsOf, isTickRecord, jsonLineSplitter, recordRows, recordsOf, tryJson } from './json.ts';
import { decode, linesOf, wholeLines } from './lines.ts';
import { lookAhead, type LookedAhead, rejoin } from './look-ahead.ts';
import type { Table } from './table.ts';

/** Characters from which a layout is worked out. */
const HEAD_SIZE = 2 ** 20;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{\]])/;

const lengthOf = (text: string): number => text.length;

/** Delimited text, JSON lines or a JSON document. A pipe is waited on for at most `patience` milliseconds. */
export async function openText(
  chunks: AsyncIterable<Buffer>,
  settings: ReadSettings,
  patience: number | undefined,
): Promise<Table> {
  const start = await lookAhead(
    decode(chunks, settings.encoding),
    lengthOf,
    HEAD_SIZE,
    patience === undefined ? undefined : { milliseconds: patience, usable: holdsRecord },
  );
  const opening = start.head.join('');
  if (!start.rest && !opening.trim()) throw new UsageError('it is empty');
  if (isBinary(opening)) {
    throw new UsageError(
      `it is binary, or not ${settings.encoding ?? 'UTF-8'} text; for a spreadsheet's "Unicode text" give --encoding utf-16le`,
    );
  }

  const lines = sampleLines(opening, Boolean(start.rest));
  const records = lines
    .filter((line) => /^\s*[[{]/.test(line))
    .map(tryJson)
    .filter(Boolean);
  if (JSON_START.test(opening) && isDocument(opening, lines, records))
    return openDocument(rejoin(start), settings);

  // Lines are cut at the same place as the text was, so that a pipe is not waited on twice.
  const whole = start.rest ? Math.max(opening.lastIndexOf('\n'), opening.lastIndexOf('\r')) + 1 : Infinity;
  const wanted = Math.max(1, opening.slice(0, whole).replaceAll('\r\n', '\n').length);
  const pieces = await lookAhead(wholeLines(rejoin(start)), lengthOf, start.rest ? wanted : Infinity);
  if (records.length > 0) return openJsonLines(pieces, records, settings);

  const separator = settings.separator ?? guessSeparator(lines) ?? commonSeparator(lines);
  const splitter = new CsvSplitter(separator);
  return {
    format: 'CSV',
    separator,
    ...blocks(
      pieces,
      (piece) => splitter.split(piece),
      () => splitter.end(),
    ),
  };
}

function isBinary(text: string): boolean {
  const start = text.slice(0, 4096);
  const controls = start.match(/[^\P{Cc}\t\n\r]/gu)?.length ?? 0;
  return controls > 2 + start.length / 50;
}

/** Some of the lines that are not blank, from all over the text. */
function sampleLines(text: string, continues: boolean): string[] {
  const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
  if (continues) lines.pop();
  return spread(lines.filter(Boolean), 40).filter((line) => line.trim());
}

/** Whether the latest text of a pipe completes a line of data. */
function holdsRecord(head: string[]): boolean {
  const lines = sampleLines(head.join(''), true);
  return lines.some((line) => JSON_START.test(line)) || guessSeparator(lines) !== undefined;
}

/** One JSON value over the whole text, as opposed to one on each line. */
function isDocument(opening: string, lines: string[], records: unknown[]): boolean {
  if (lines.length === 0) return true;
  if (records.length === 0 || /^\s*\[[^\n\r]*(?<!\]\s*)[\n\r]|^\s*\{\s*[\n\r]/.test(opening.slice(0, 4096)))
    return true;
  return lines.length === 1 && !isTickRecord(records[0]) && recordsOf(records[0]) !== undefined;
}

function blocks(
  { head, rest }: LookedAhead<string>,
  split: (piece: string) => RowBlock,
  end: () => RowBlock[] = () => [],
): LookedAhead<RowBlock> {
  async function* later(pieces: AsyncIterable<string>): AsyncGenerator<RowBlock> {
    for await (const piece of pieces) yield split(piece);
    yield* end();
  }
  const first = head.map(split);
  return rest ? { head: first, rest: later(rest) } : { head: [...first, ...end()] };
}

/** Records are ticks as feeds send them, unless their fields or the options say that they are rows of a table. */
function areTicks(
  records: unknown[],
  { column, dateColumn, dateFormat, dateOrder, timezone }: ReadSettings,
): boolean {
  return records.some(isTickRecord) && !(column ?? dateColumn ?? dateFormat ?? dateOrder ?? timezone);
}

function openJsonLines(pieces: LookedAhead<string>, records: unknown[], settings: ReadSettings): Table {
  const tickRecords = areTicks(records, settings);
  const parse = (lines: string[]): unknown[] => lines.map((line) => tryJson(line) ?? line);
  const columns = tickRecords ? undefined : columnsOf(parse(pieces.head.flatMap(linesOf)));
  const split = jsonLineSplitter((lines) =>
    tickRecords ? lines.map((line) => [line]) : recordRows(parse(lines), columns),
  );
  return { format: 'NDJSON', tickRecords, columns, ...blocks(pieces, (piece) => split(linesOf(piece))) };
}

async function openDocument(texts: AsyncIterable<string>, settings: ReadSettings): Promise<Table> {
  const { head, rest } = await lookAhead(texts, lengthOf, fileLimits.wholeBytes + 1);
  if (rest) throw tooLargeToHold('a JSON document');
  let document: unknown;
  try {
    document = JSON.parse(head.join(''));
  } catch (error) {
    throw damaged('JSON', error);
  }
  const records = recordsOf(document) ?? [document];
  if (records.length === 0) throw new UsageError('it is an empty JSON array');
  const tickRecords = areTicks(records.slice(0, 100), settings);
  const columns = tickRecords ? undefined : columnsOf(records);
  const source = (index: number): string => JSON.stringify(records[index]);
  const rows = tickRecords ? records.map((_, index) => [source(index)]) : recordRows(records, columns);
  return { format: 'JSON', tickRecords, columns, head: [{ rows, firstLine: 1, source }] };
}
