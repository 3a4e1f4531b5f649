import {
  type Origin,
  quote,
  type Reject,
  type RejectReason,
  type Tick,
  type TickBatch,
  tickLimits,
  UsageError,
} from '@driftline/schema';
import { type Cell, isBlank, nameOf, type Row, type RowBlock, textOf } from './cells/cell.ts';
import { isMissing, readNumber } from './cells/numbers.ts';
import type { BlockReader } from './record-reader.ts';
import type { RowTick } from './row-tick.ts';
import type { Selection } from './selection.ts';
import { MOST_SYMBOLS, Survey } from './survey.ts';
import { contradicts } from './table/date-order.ts';
import { shortened } from './table/labels.ts';
import type { Layout, Part } from './table/layout.ts';
import { named } from './table/names.ts';
import type { Series } from './table/series.ts';
import { symbolCell } from './table/symbol-columns.ts';

/** Lines without a date that may still turn out to be a footer. */
const LONGEST_FOOTER = 100;

/** A series of a row, under the symbol that its ticks get. */
interface Target extends Series {
  symbol: string;
}

// Classes, because V8 places all objects of a literal in its old generation once the first few have outlived a
// collection, as a file's first ticks do. That slowed a long file by a sixth, and took 70 MB.
class RowOrigin implements Origin {
  constructor(
    readonly source: string,
    readonly position: number,
  ) {}
}

class TableTick implements Tick {
  constructor(
    public symbol: string,
    public time: number,
    public rate: number,
    public covariates: Tick['covariates'],
    public origin: Origin,
  ) {}
}

/** Reads the rows of a table by its layout. */
export function tableReader(source: string, selection: Selection, layout: Layout): BlockReader {
  const survey = new Survey();
  const readers = layout.parts.map((part) => new RowReader(source, selection, layout, part, survey));
  return {
    survey,
    read(block) {
      const batch: TickBatch = { ticks: [], rejects: [] };
      const start = Math.max(0, layout.start + 1 - block.firstLine);
      for (const row of block.rows.slice(0, start))
        if (row !== layout.header && !isBlank(row)) survey.skipped++;
      for (const reader of readers) reader.read(block, start, batch);
      return batch;
    },
  };
}

/** Reads the series that share a column of times. */
class RowReader {
  private readonly readVintage?: (cell: Cell) => number;
  private readonly readTime: (cell: Cell) => number;
  /** The selected series, by the text of the symbol columns; a wide table's are under ''. */
  private readonly targets = new Map<Cell, Target[]>();
  private lastKey?: Cell;
  private lastTargets?: Target[];
  /** Undated lines since the last dated one: rejects if data follows, or else a footer. */
  private undated: Reject[] = [];
  private batch: TickBatch = { ticks: [], rejects: [] };
  private block: RowBlock = { rows: [], firstLine: 1 };

  constructor(
    private readonly source: string,
    private readonly selection: Selection,
    private readonly layout: Layout,
    private readonly part: Part,
    private readonly survey: Survey,
  ) {
    this.readTime = part.time.reader();
    this.readVintage = layout.vintage?.reader();
  }

  /** Adds the block's rows from index `start` to `batch`. */
  read(block: RowBlock, start: number, batch: TickBatch): void {
    const { rows, firstLine } = block;
    this.block = block;
    this.batch = batch;
    for (let index = start; index < rows.length; index++) this.readRow(rows[index], firstLine + index);
  }

  /** The hot loop: a good row allocates only its ticks and their origin. */
  private readRow(row: Row, line: number): void {
    const { layout, survey } = this;
    const time = this.readTime(this.part.time.cellOf(row));
    if (Number.isNaN(time)) return this.readUndated(row, line);
    if (this.undated.length > 0) this.rejectUndated();
    survey.rows++;
    if (row.length !== layout.names.length && !this.fits(row, line)) return;
    survey.addTime(time);
    if (!this.selection.hasTime(time)) return;

    const targets = this.targetsOf(row);
    if (!targets)
      return this.rejectRow('bad-symbol', `no symbol of 1 to ${tickLimits.symbolLength} characters`, line);
    const origin = new RowOrigin(this.source, line);
    const covariates = layout.covariates.length > 0 ? this.covariatesOf(row, line) : undefined;
    if (covariates === null) return;

    const { ticks, rejects } = this.batch;
    const ticksBefore = ticks.length;
    const rejectsBefore = rejects.length;
    for (const target of targets) {
      const { symbol, column, ask, contract } = target;
      const value = this.rateIn(row[column]);
      const other = ask === undefined ? value : this.rateIn(row[ask]);
      if (Number.isNaN(value + other) && !isOneSided(row, target, value, other)) {
        rejects.push(this.rateReject(row, target, line));
        continue;
      }
      const rate = ask === undefined ? this.selection.rateOf(value) : value;
      const tick: RowTick = new TableTick(symbol, time, rate, covariates, origin);
      if (ask !== undefined) tick.ask = other;
      // A row without a stamp is the first print.
      if (layout.vintage) tick.vintage = this.readVintage?.(layout.vintage.cellOf(row)) || -Number.MAX_VALUE;
      if (contract !== undefined)
        tick.contract = isMissing(row[contract]) ? '' : textOf(row[contract]).toUpperCase();
      ticks.push(tick);
    }
    if (ticks.length === ticksBefore) {
      const problem = rejects.slice(rejectsBefore).find(({ reason }) => reason !== 'missing');
      if (problem) survey.addUnreadable(line, problem.message);
    }
  }

  /** A cell's number, if it can be a rate. */
  private rateIn(cell: Cell): number {
    const value = readNumber(cell, this.layout.mark, this.layout.grouped);
    return Math.abs(value) > tickLimits.magnitude || (value < -99 && isMissing(cell)) ? NaN : value;
  }

  private rateReject(row: Row, { symbol, column, ask = column }: Target, line: number): Reject {
    const cells = [row[column], row[ask]];
    const bad = cells.find((cell) => !isMissing(cell) && Number.isNaN(this.rateIn(cell)));
    if (bad !== undefined)
      return this.reject('bad-rate', `${quote(textOf(bad))} is not a rate for ${quote(symbol)}`, line);
    return this.reject('missing', `no rate for ${symbol}`, line);
  }

  private targetsOf(row: Row): Target[] | undefined {
    const key = symbolCell(row, this.layout.symbolColumns);
    if (key !== this.lastKey) {
      this.lastKey = key;
      this.lastTargets = this.targets.get(key) ?? this.newTargets(key, row);
    }
    return this.lastTargets;
  }

  private newTargets(key: Cell, row: Row): Target[] | undefined {
    const { symbolColumns, spellings, labels, labelColumn } = this.layout;
    const { series } = this.part;
    const own = spellings.get(nameOf(key)) ?? nameOf(key);
    const symbolOf = (name: string): string => (own && series.length > 1 ? `${own} ${name}` : own || name);
    const all = series.map(({ name, column, ask, contract }) => ({
      name,
      column,
      ask,
      contract,
      symbol: symbolOf(name),
    }));
    if (
      symbolColumns.length > 0 &&
      (!own || all.some(({ symbol }) => symbol.length > tickLimits.symbolLength))
    ) {
      return undefined;
    }
    for (const { symbol, column } of all)
      this.survey.addSymbol(
        symbol,
        labelColumn === undefined ? labels[column] : shortened(nameOf(row[labelColumn])),
      );
    const targets = all.filter(({ symbol }) => this.selection.hasSymbol(symbol));
    if (this.targets.size < MOST_SYMBOLS) this.targets.set(key, targets);
    return targets;
  }

  /** Null if the row is rejected for them. */
  private covariatesOf(row: Row, line: number): Tick['covariates'] | null {
    const entries: [string, number | null][] = [];
    for (const { name, column } of this.layout.covariates) {
      const value = isMissing(row[column]) ? null : readNumber(row[column], this.layout.mark, true);
      if (value !== null && !Number.isFinite(value)) {
        this.rejectRow(
          'bad-covariates',
          `${quote(textOf(row[column]))} is not a number for ${quote(name)}`,
          line,
        );
        return null;
      }
      entries.push([name, value]);
    }
    return Object.fromEntries(entries);
  }

  /** Whether a row of another length than the header still has its cells in their columns. Rejects it if not. */
  private fits(row: Row, line: number): boolean {
    const { names } = this.layout;
    const { fewestCells } = this.part;
    if (row.length >= fewestCells && isBlank(row.slice(names.length))) return true;
    if (row.length < fewestCells) this.refuseIfCut(line);
    this.rejectRow('unreadable', `${row.length} cells where the table has ${names.length}`, line);
    return false;
  }

  private refuseIfCut(line: number): void {
    const { unterminated, firstLine, rows } = this.block;
    if (unterminated && line === firstLine + rows.length - 1) {
      throw new UsageError(`truncated: it ends in the middle of line ${line}`);
    }
  }

  private readUndated(row: Row, line: number): void {
    const { header } = this.layout;
    const { time, span, fewestCells } = this.part;
    // Beside longer tables, one that has ended is empty, or filled up with #N/A.
    if (span ? row.slice(span.from, span.to).every(isMissing) : isBlank(row)) return;
    const text = textOf(time.cellOf(row));
    if (time.inferredOrder && contradicts(time.inferredOrder, text)) {
      throw new UsageError(
        `line ${line}: ${quote(text)} has its day and month the other way round from most dates; mend the file, or give --date-order`,
      );
    }
    const message = `${quote(text)} is not a date or time`;
    if (/^\d[^\p{L}]*(?:\p{L}{1,9}[^\p{L}]*){0,2}$/u.test(text.slice(0, 64))) {
      if (row.length < fewestCells) this.refuseIfCut(line);
      this.survey.rows++;
      return this.rejectRow(row.length < fewestCells ? 'unreadable' : 'bad-time', message, line);
    }

    this.survey.skipped++;
    if (header && named('time', text) && text === textOf(time.cellOf(header))) {
      // Files that were joined end to end repeat their header.
      if (row.map(textOf).join() === header.map(textOf).join()) return;
      throw new UsageError(`line ${line} starts a second table with other columns; give each its own file`);
    }
    this.undated.push(this.reject(row.length < fewestCells ? 'unreadable' : 'bad-time', message, line));
    if (this.undated.length > LONGEST_FOOTER) this.rejectUndated();
  }

  private rejectUndated(): void {
    for (const reject of this.undated.splice(0)) {
      this.survey.skipped--;
      this.survey.rows++;
      this.survey.addUnreadable(reject.origin?.position ?? 0, reject.message);
      this.batch.rejects.push(reject);
    }
  }

  private rejectRow(reason: RejectReason, message: string, line: number): void {
    this.survey.addUnreadable(line, message);
    this.batch.rejects.push(this.reject(reason, message, line));
  }

  private reject(reason: RejectReason, message: string, line: number): Reject {
    const { rows, firstLine, source } = this.block;
    const input = source?.(line - firstLine) ?? JSON.stringify(rows[line - firstLine]);
    return { reason, message, origin: { source: this.source, position: line }, input };
  }
}

/** Whether a quote has a number on one side and nothing on the other, which then stays as it was. */
function isOneSided(row: Row, { column, ask = column }: Series, bid: number, offer: number): boolean {
  return Number.isNaN(bid) ? !Number.isNaN(offer) && isMissing(row[column]) : isMissing(row[ask]);
}
