import { type TickBatch, UsageError } from '@driftline/schema';
import type { RowBlock } from './cells/cell.ts';
import type { Input } from './formats/bytes.ts';
import { rejoin } from './formats/look-ahead.ts';
import { openTable } from './formats/open-table.ts';
import type { Table } from './formats/table.ts';
import type { ReadHooks, ReadSettings } from './options.ts';
import { putInOrder } from './order.ts';
import { type BlockReader, RecordReader } from './record-reader.ts';
import { tableReader } from './row-reader.ts';
import { TickFinisher } from './row-tick.ts';
import { Selection } from './selection.ts';
import { Spacing } from './spacing.ts';
import type { Survey } from './survey.ts';
import { findLayout, type Layout } from './table/layout.ts';
import { describeReading } from './understood.ts';

/** Rows from which a file's direction, and whether it is readable, can be told. */
const ENOUGH_ROWS = 1000;

/** One input whose layout is known and whose head has been read. */
export class RateFile {
  /** Its first ticks, in the file's order. */
  readonly head: TickBatch[] = [];
  readonly survey: Survey;
  private readonly reader: BlockReader;
  private readonly spacing = new Spacing();
  private ticks = 0;
  private rolls = 0;
  private earliest = Infinity;
  private latest = -Infinity;

  static async open(
    input: Input,
    settings: ReadSettings,
    hooks: ReadHooks,
    oneOfSeveral: boolean,
  ): Promise<RateFile> {
    const table = await openTable(input, settings, hooks.live);
    const allRows = input.size === undefined ? undefined : () => readAgain(input, settings);
    const layout = table.tickRecords
      ? undefined
      : await findLayout(table, settings, { covariates: hooks.covariates, oneOfSeveral, allRows });
    return new RateFile(input, settings, Boolean(hooks.live), table, layout);
  }

  private constructor(
    readonly input: Input,
    private readonly settings: ReadSettings,
    private readonly live: boolean,
    private readonly table: Table,
    readonly layout: Layout | undefined,
  ) {
    this.reader = this.newReader(settings);
    this.survey = this.reader.survey;
    // Intraday ticks are not sorted, so the first rows tell enough.
    while (table.head.length > 0 && (this.survey.dated || this.survey.rows < ENOUGH_ROWS)) {
      this.head.push(...table.head.splice(0, 1).map((block) => this.read(block)));
    }
    if (!table.rest || this.survey.rows >= ENOUGH_ROWS) this.refuseIfUnreadable();
  }

  get isEmpty(): boolean {
    return this.ticks === 0;
  }

  /** Settled by its first tick. What a pipe will bring is never known. */
  get hasOnlyDates(): boolean {
    return this.input.size !== undefined && this.survey.dated;
  }

  /** All its ticks, in the order that they should be used. */
  async *batches(): AsyncGenerator<TickBatch> {
    const hold = !this.live && (this.mustSort || (await this.needsOrdering()));
    const ordered = hold ? putInOrder(this.asWritten(), this.survey, this.mustSort) : this.asWritten();
    const series = this.layout?.parts.flatMap((part) => part.series) ?? [];
    if (series.every(({ ask, contract }) => (ask ?? contract) === undefined)) {
      yield* ordered;
      return;
    }
    const finisher = new TickFinisher(new Selection(this.settings), () => this.rolls++);
    for await (const batch of ordered) yield finisher.finish(batch);
  }

  /** One line on what was understood, once all of it has been read. */
  summary(symbols: string[], labels: ReadonlyMap<string, string>): string {
    const { survey, layout, table, earliest, latest, rolls } = this;
    const [spacing, sorted] = [this.spacing.describe(), survey.dated || this.mustSort];
    return describeReading({
      table,
      layout,
      survey,
      symbols,
      labels,
      earliest,
      latest,
      spacing,
      sorted,
      rolls,
    });
  }

  private get mustSort(): boolean {
    const { settings, layout } = this;
    return Boolean(settings.sort || layout?.vintage || (layout && layout.parts.length > 1));
  }

  private newReader(settings: ReadSettings): BlockReader {
    const source = this.input.path;
    const selection = new Selection(settings);
    return this.layout ? tableReader(source, selection, this.layout) : new RecordReader(source, selection);
  }

  private read(block: RowBlock): TickBatch {
    const batch = this.reader.read(block);
    this.spacing.add(batch.ticks);
    this.ticks += batch.ticks.length;
    for (const { time } of batch.ticks) {
      if (time < this.earliest) this.earliest = time;
      if (time > this.latest) this.latest = time;
    }
    return batch;
  }

  private async *asWritten(): AsyncGenerator<TickBatch> {
    yield* this.head.splice(0);
    for await (const block of rejoin(this.table)) yield this.read(block);
    this.refuseIfUnreadable();
  }

  private async needsOrdering(): Promise<boolean> {
    const { survey, table, input } = this;
    // A pipe that is still open may be a live feed, which must not be held for a few late ticks.
    if (table.rest && input.size === undefined) return survey.newestFirst && survey.falls >= 10;
    if (survey.newestFirst || (survey.dated && survey.falls > 0)) return true;
    if (!survey.dated || !table.rest) return false;

    // Nothing can be taken back once it is passed on, so the dates of a long file are checked first.
    const skim = this.newReader({ from: { first: Infinity, last: Infinity } });
    for await (const block of readAgain(input, this.settings)) {
      skim.read(block);
      survey.dated = skim.survey.dated;
      if (!skim.survey.dated || skim.survey.falls > 0) return skim.survey.dated || skim.survey.newestFirst;
    }
    return false;
  }

  private refuseIfUnreadable(): void {
    const { rows, unreadable, firstProblem } = this.survey;
    if (this.live || unreadable * 2 <= rows) return;
    throw new UsageError(`${unreadable} of ${rows} rows are unreadable; the first is ${firstProblem}`);
  }
}

/** A separate pass over a file, which reports no progress. */
async function* readAgain({ path, size, signal }: Input, settings: ReadSettings): AsyncGenerator<RowBlock> {
  const pass = new AbortController();
  try {
    yield* rejoin(await openTable({ path, size, signal: AbortSignal.any([signal, pass.signal]) }, settings));
  } finally {
    pass.abort();
  }
}
