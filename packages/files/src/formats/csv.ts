import { UsageError } from '@driftline/schema';
import Papa from 'papaparse';
import { initParser, type SchemaColumn } from 'udsv';
import type { RowBlock } from '../cells/cell.ts';
import { mayCountTime } from '../cells/counted-times.ts';
import { isTime } from '../cells/times.ts';
import { fileLimits } from '../limits.ts';
import { linesOf } from './lines.ts';

/** Rarest first: a semicolon or a tab is seldom there by accident, while a comma or a space often is. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];

/** The separator that leaves a time in a cell of its own on most lines; undefined if none does on any. */
export function guessSeparator(lines: string[]): string | undefined {
  const counts = SEPARATORS.map(
    (separator) =>
      lines.filter((line) => {
        const cells = line.includes(separator) ? parse(line.slice(0, 2000), separator).data[0] : [];
        return cells.some((cell) => isTime(cell) || mayCountTime(cell));
      }).length,
  );
  const most = Math.max(...counts);
  return most ? SEPARATORS[counts.findIndex((count) => count > most / 2)] : undefined;
}

/** For a table without times that can be recognised: the rarest separator that most lines hold. */
export function commonSeparator(lines: string[]): string {
  const holding = (separator: string): number => lines.filter((line) => line.includes(separator)).length;
  return SEPARATORS.find((separator) => holding(separator) > lines.length / 2) ?? ',';
}

function parse(text: string, delimiter: string): Papa.ParseResult<string[]> {
  // Spaces that align columns, or that come before an opening quote, are no part of a cell.
  const tidy =
    delimiter === ' '
      ? text.replace(/[ \t]+/g, ' ').replace(/^ | $/gm, '')
      : text.replaceAll(`${delimiter} "`, `${delimiter}"`);
  return new Papa.Parser({ delimiter, newline: '\n' }).parse(tidy, 0, false) as Papa.ParseResult<string[]>;
}

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** Splits pieces of whole lines into rows, one for each line. */
export class CsvSplitter {
  private nextLine = 1;
  /** Lines that begin a quoted cell which has not closed yet. */
  private open = '';
  private ended = false;

  constructor(private readonly separator: string) {}

  split(piece: string): RowBlock {
    const text = this.open + piece;
    this.open = '';
    let lines: string[] | undefined;
    const rows = this.evenRows(text) ?? this.singleLineRows(text) ?? this.anyRows((lines = linesOf(text)));
    const firstLine = this.nextLine;
    this.nextLine += rows.length;
    const source = (index: number): string => (lines ??= linesOf(text))[index];
    return { rows, firstLine, source, unterminated: !text.endsWith('\n') };
  }

  /** The rows that were waiting for a quote to close. */
  end(): RowBlock[] {
    if (!this.open) return [];
    if (linesOf(this.open).length === 1) {
      throw new UsageError(`truncated: it ends inside a quoted cell on line ${this.nextLine}`);
    }
    this.ended = true;
    return [this.split('')];
  }

  /** uDSV is the fastest parser, but runs rows of unequal length together, so it counts only if there are none. */
  private evenRows(text: string): string[][] | undefined {
    const { separator } = this;
    if (separator === ' ' || !text.endsWith('\n') || text.includes('"')) return undefined;
    const width = occurrences(text.slice(0, text.indexOf('\n')), separator) + 1;
    const cols = Array<SchemaColumn>(width);
    // uDSV reads `skip`, the rows of header, though its type for a schema leaves that out.
    const schema = { col: separator, row: '\n', encl: '', esc: '', trim: false, cols, skip: 0 };
    const parser = initParser(schema);
    const rows: string[][] = [];
    parser.chunk<string[]>(text, parser.stringArrs, (row) => {
      rows.push(row);
      return !row[width - 1].includes(separator);
    });
    const even =
      rows.length === occurrences(text, '\n') && !rows[rows.length - 1][width - 1].includes(separator);
    return even ? rows : undefined;
  }

  private singleLineRows(text: string): string[][] | undefined {
    const body = text.endsWith('\n') ? text.slice(0, -1) : text;
    const { data, errors } = parse(body, this.separator);
    return errors.length === 0 && data.length === occurrences(body, '\n') + 1 ? data : undefined;
  }

  /** Line by line, so that a stray quote spoils only its own. A cell's further lines become empty rows. */
  private anyRows(lines: string[]): string[][] {
    const rows: string[][] = [];
    while (rows.length < lines.length) {
      const first = rows.length;
      let end = first + 1;
      let record = lines[first];
      let { data, errors } = parse(record, this.separator);
      const unclosed = (): boolean =>
        errors[0]?.code === 'MissingQuotes' && end - first < fileLimits.cellLines;
      while (unclosed() && end < lines.length) {
        record += `\n${lines[end]}`;
        if (lines[end++].includes('"')) ({ data, errors } = parse(record, this.separator));
      }
      if (unclosed() && !this.ended) {
        this.open = `${record}\n`;
        break;
      }
      if (errors.length > 0) rows.push([lines[first]]);
      else {
        rows.push(data[0] ?? [], ...Array.from({ length: end - first - 1 }, () => []));
        lines[first] = record;
      }
    }
    return rows;
  }
}
