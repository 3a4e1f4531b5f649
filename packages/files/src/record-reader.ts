import { addTickRecord, parseTick, type TickBatch } from '@driftline/schema';
import type { RowBlock } from './cells/cell.ts';
import type { Selection } from './selection.ts';
import { Survey } from './survey.ts';

/** Turns blocks into ticks, in one pass from the top of a file. */
export interface BlockReader {
  readonly survey: Survey;
  read(block: RowBlock): TickBatch;
}

/** Reads JSON records of ticks, by the same rules as a live feed's. */
export class RecordReader implements BlockReader {
  readonly survey = new Survey();

  constructor(
    private readonly source: string,
    private readonly selection: Selection,
  ) {}

  read({ rows, records = [], firstLine }: RowBlock): TickBatch {
    const { survey, selection, source } = this;
    const batch: TickBatch = { ticks: [], rejects: [] };
    rows.forEach(([record], index) => {
      const text = String(record);
      if (text.trim()) addTickRecord(batch, text, { source, position: firstLine + index });
    });

    records.forEach((record, index) => {
      const result = parseTick(record, { source, position: firstLine + index });
      if ('reason' in result) batch.rejects.push({ ...result, input: JSON.stringify(record) });
      else batch.ticks.push(result);
    });

    survey.rows += batch.ticks.length + batch.rejects.length;
    for (const { reason, origin, message } of batch.rejects) {
      if (reason !== 'missing') survey.addUnreadable(origin?.position ?? 0, message);
    }
    batch.ticks = batch.ticks.filter((tick) => {
      survey.addTime(tick.time);
      survey.addSymbol(tick.symbol);
      tick.rate = selection.rateOf(tick.rate);
      if (tick.quote?.bid !== undefined) tick.quote.bid = selection.rateOf(tick.quote.bid);
      if (tick.quote?.ask !== undefined) tick.quote.ask = selection.rateOf(tick.quote.ask);
      return selection.hasTime(tick.time) && selection.hasSymbol(tick.symbol);
    });
    return batch;
  }
}
