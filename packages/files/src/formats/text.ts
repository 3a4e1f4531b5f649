import { UsageError } from '@driftline/schema';
import type { Row, RowBlock } from '../cells/cell.ts';
import { AS_UTF_8, NeedsOption } from '../needs-option.ts';
import type { ReadSettings } from '../options.ts';
import { spread } from '../table/sample.ts';
import { commonSeparator, CsvSplitter, guessSeparator } from './csv.ts';
import {
  areTicks,
  columnsOf,
  isObject,
  isTickRecord,
  recordArrays,
  recordRows,
  refuseNewSeries,
  tryJson,
} from './json.ts';
import { decode, linesOf, wholeLines } from './lines.ts';
import { lookAhead, type LookedAhead, mapStream, rejoin } from './look-ahead.ts';
import type { Table } from './table.ts';

/** Characters from which a layout is worked out. */
const HEAD_SIZE = 2 ** 20;
/** How long a pipe may take to fill the head, in milliseconds, before what has come must do. */
const PIPE_TIMEOUT = 500;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{\]"\d])/;
const MARKUP = /^\s*<(?:!doctype|html|\?xml)/i;

const lengthOf = (text: string): number => text.length;

/** Delimited text, JSON lines or a JSON document. On a live feed, JSON lines are always ticks. */
export async function openText(
  chunks: AsyncIterable<Buffer>,
  settings: ReadSettings,
  source: 'file' | 'pipe' | 'live',
): Promise<Table> {
  const live = source === 'live';
  const timeout = { milliseconds: live ? 0 : PIPE_TIMEOUT, usable: holdsRecord };
  const texts = decode(chunks, settings.encoding);
  const start = await lookAhead(texts, lengthOf, HEAD_SIZE, source === 'file' ? undefined : timeout);
  const opening = start.head.join('');
  if (!start.rest && !opening.trim() && !live) throw new UsageError('it is empty');
  refuseIfNotData(opening, settings.encoding);

  const lines = sampleLines(opening, Boolean(start.rest));
  const records = jsonRecords(lines);
  if (!live && isDocument(opening, lines, records))
    return (await import('./json-document.ts')).openDocument(rejoin(start), settings);

  if (!live && records.length === 1 && !JSON_START.test(opening) && recordArrays(records[0]).length > 0)
    throw new UsageError('it has other text before its JSON, such as a comment or a code fence; remove that');

  // The head takes just the whole lines that have come, so that a pipe is not waited on twice.
  const whole = opening.slice(0, Math.max(opening.lastIndexOf('\n'), opening.lastIndexOf('\r')) + 1);
  const arrived = source === 'file' ? HEAD_SIZE : Math.max(1, whole.replaceAll('\r\n', '\n').length);
  const pieces = await lookAhead(wholeLines(rejoin(start)), lengthOf, start.rest ? arrived : Infinity);
  if (live && (records.length > 0 || lines.length === 0)) return openJsonLines(pieces, true, settings);
  if (records.length > 0) return openJsonLines(pieces, areTicks(records, settings), settings);

  const separator = settings.separator ?? guessSeparator(lines) ?? commonSeparator(lines);
  const splitter = new CsvSplitter(separator);
  const split = (piece: string): RowBlock => splitter.split(piece);
  return { format: 'CSV', separator, ...mapStream(pieces, split, () => splitter.end()) };
}

function refuseIfNotData(opening: string, encoding = 'UTF-8'): void {
  const start = opening.slice(0, 4096);
  const controls = start.match(/[^\P{Cc}\t\n\r]/gu)?.length ?? 0;
  if (controls > 2 + start.length / 50) {
    throw new NeedsOption(`it is binary, or not ${encoding} text`, {
      option: 'if it is text, name its encoding, as in --encoding utf-16le',
      rewrite: AS_UTF_8,
    });
  }
  if (MARKUP.test(start))
    throw new UsageError('it is a web page or XML, not a table; did the download fail?');
}

/** Some of the lines that are not blank, from all over the text. */
function sampleLines(text: string, continues: boolean): string[] {
  const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
  if (continues) lines.pop();
  return spread(lines.filter(Boolean), 40).filter((line) => line.trim());
}

function jsonRecords(lines: string[]): unknown[] {
  return lines
    .filter((line) => JSON_START.test(line))
    .map(tryJson)
    .filter(Boolean);
}

/** Whether a pipe has given a whole line of data. */
function holdsRecord(head: string[]): boolean {
  const lines = sampleLines(head.join(''), true);
  return jsonRecords(lines).length > 0 || (!JSON_START.test(head[0]) && guessSeparator(lines) !== undefined);
}

/** One JSON value over the whole text, as opposed to one on each line. */
function isDocument(opening: string, lines: string[], records: unknown[]): boolean {
  if (!JSON_START.test(opening)) return false;
  if (records.length === 0) return true;
  // In a document with a record on each line, the last of them has no comma and so parses alone.
  if (records.length < 3 && /[[{,]\s*$/.test(lines[0])) return true;
  if (lines.length > 1 || isTickRecord(records[0])) return false;
  return recordArrays(records[0]).length > 0 || Object.values(records[0] as object).every(isObject);
}

function openJsonLines(pieces: LookedAhead<string>, tickRecords: boolean, { column }: ReadSettings): Table {
  const parse = (lines: string[]): unknown[] => lines.map((line) => tryJson(line) ?? line);
  const columns = tickRecords ? undefined : columnsOf(parse(pieces.head.flatMap(linesOf)));
  function rowsOf(records: unknown[]): Row[] {
    if (!column) refuseNewSeries(records, columns);
    return recordRows(records, columns);
  }
  let nextLine = 1;
  const split = (piece: string): RowBlock => {
    const [lines, firstLine] = [linesOf(piece), nextLine];
    nextLine += lines.length;
    const rows = tickRecords ? lines.map((line) => [line]) : rowsOf(parse(lines));
    return { rows, firstLine, source: (index) => lines[index] };
  };
  return { format: 'NDJSON', tickRecords, columns, ...mapStream(pieces, split) };
}
