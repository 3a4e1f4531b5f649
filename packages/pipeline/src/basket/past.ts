import { MEMBERS, RATE, TIME } from '../history/history.ts';
import { slotOf } from '../observe/clock.ts';
import type { Series } from '../series.ts';
import type { ValuedStep } from './valuation.ts';

/** A basket's rows as steps, as `Sink.past` gives them. */
export function pastOf(
  { history, state }: Series,
  slot: number,
  { before, until }: { before: number; until: number },
): ValuedStep[] | undefined {
  const { rows, clock, firstRevisable, rates } = history;
  const number = history.rowOfSlot(slot);
  // A repair starts from the row before its own.
  if (firstRevisable > 0 && number <= firstRevisable) return undefined;
  const members = rates.setup.basket?.members ?? [];
  const first = Math.max(number - before, rows.start);
  return history.copy(first, history.rowOfSlot(until)).map((row, index) => ({
    slot: slotOf(row[TIME], clock),
    time: row[TIME],
    rate: row[RATE],
    rates: members.map((_, at) => (Number.isNaN(row[MEMBERS + at]) ? null : row[MEMBERS + at])),
    covariates: history.covariatesAt(first + index, state.covariates),
  }));
}
