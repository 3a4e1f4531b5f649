import type { RateWindow } from '@driftline/rates';
import type { Note } from '@driftline/rates/record';
import { formatTime, quote } from '@driftline/schema';
import { MEMBERS, TIME } from '../history/history.ts';

/** The note that names a basket's silent members. `unvalued` has their rates at its latest step, if that gave no row. */
export function silentMembers({ setup, window: { rows } }: RateWindow, unvalued?: (number | null)[]): Note[] {
  const last = rows.end - 1;
  const { basket } = setup;
  const silent = basket?.members.filter(
    (_, at) =>
      basket.weights[at] !== 0 &&
      Number.isNaN(unvalued ? (unvalued[at] ?? NaN) : rows.at(last, MEMBERS + at)),
  );
  if (!silent?.length) return [];
  const named = `There is no rate for ${silent.map(quote).join(', ')}`;
  const message = unvalued
    ? `${named}. The other members alone are not this basket, so every figure stands as of ${formatTime(rows.at(last, TIME))}.`
    : `${named}, so the basket moves with its other members.`;
  return [{ code: 'silent-member', field: 'window', message }];
}
