import type { Alert, Estimate } from '@driftline/rates/record';
import type { EstimateStore, Head } from './estimate-store.ts';

/** Epoch milliseconds, both included. */
export interface TimeRange {
  from: number;
  to: number;
}

/** As far as a `Date` reaches. */
export const ALL_TIME: TimeRange = { from: -8.64e15, to: 8.64e15 };

const WITHIN = 'symbol = ? AND time BETWEEN ? AND ?';
const STANDING = `FROM estimates WHERE ${WITHIN} AND standing`;

type Place = [serial: number, time: number];

/** One symbol's estimates in a store, by time. Of those for one time, only the last to come is among them. */
export class SymbolHistory {
  constructor(
    private readonly store: EstimateStore,
    readonly head: Head,
  ) {}

  /** The JSON of the last estimate to come, which is never dropped. */
  latest(): string {
    return this.store.record(this.head.serial) as string;
  }

  /** The JSON of the latest estimate whose time is not after `time`. */
  asOf(time: number): string | undefined {
    const place = this.lastUpTo(time, 1).at(0);
    return place && this.store.record(place[0]);
  }

  /** The times of the last few estimates up to the latest, newest first. */
  lastTimes(count: number): number[] {
    return this.lastUpTo(this.head.time, count).map(([, time]) => time);
  }

  /** The time of the last estimate before `time`. */
  timeBefore(time: number): number | undefined {
    return this.lastUpTo(time - 1, 1).at(0)?.[1];
  }

  /** The time of the estimate that has `rank` others before it in the range. */
  timeAt(range: TimeRange, rank = 0): number | undefined {
    return this.placeAt(range, rank)?.[1];
  }

  /** The time up to which the size limit has dropped the symbol's estimates, if that cuts into the range. */
  droppedTo({ from }: TimeRange = ALL_TIME): number | undefined {
    const time = this.store.database.value<number>(
      'SELECT dropped_to FROM symbols WHERE id = ?',
      this.head.id,
    );
    return time != null && from <= time && time < (this.timeAt(ALL_TIME) ?? Infinity) ? time : undefined;
  }

  count({ from, to }: TimeRange): number {
    return this.store.database.value<number>(`SELECT count(*) ${STANDING}`, this.head.id, from, to) ?? 0;
  }

  /** The JSON of each estimate, oldest first. They are read a few at a time, so that a slow reader pins none. */
  *pages({ from, to }: TimeRange): Generator<string[]> {
    for (;;) {
      const page = this.store.database.rows<[number, string]>(
        `SELECT time, (SELECT json FROM records WHERE serial = estimates.serial) ${STANDING} ORDER BY time LIMIT 50`,
        ...[this.head.id, from, to],
      );
      if (page.length === 0) return;
      yield page.map(([, json]) => json);
      from = page[page.length - 1][0] + 1;
    }
  }

  /** At most `points` estimates, evenly spaced in rank, with the range's first and last among them. */
  *thinned(range: TimeRange, points: number): Generator<Estimate> {
    const total = this.count(range);
    const kept = Math.min(points, total);
    let [from, passed] = [range.from, 0];
    for (let index = 0; index < kept; index++) {
      const rank = kept === 1 ? total - 1 : Math.round((index * (total - 1)) / (kept - 1));
      const [serial, time] = this.placeAt({ from, to: range.to }, rank - passed) as Place;
      [from, passed] = [time + 1, rank + 1];
      yield JSON.parse(this.store.record(serial) as string) as Estimate;
    }
  }

  /** The last `most` alerts that the range's estimates raised, oldest first. A superseded estimate's count too. */
  alerts({ from, to }: TimeRange, most: number): Alert[] {
    const rows = this.store.database.rows<[string]>(
      `SELECT alerts FROM estimates INDEXED BY with_alerts WHERE ${WITHIN} AND alerts IS NOT NULL
        ORDER BY time DESC, serial DESC LIMIT ?`,
      ...[this.head.id, from, to, most],
    );
    const raised = rows.reverse().flatMap(([json]) => JSON.parse(json) as Alert[]);
    const distinct = new Map(raised.map((alert) => [JSON.stringify(alert), alert]));
    return [...distinct.values()].slice(-most);
  }

  private lastUpTo(time: number, count: number): Place[] {
    const sql = `SELECT serial, time ${STANDING} ORDER BY time DESC, standing DESC LIMIT ?`;
    return this.store.database.rows<Place>(sql, this.head.id, ALL_TIME.from, time, count);
  }

  private placeAt({ from, to }: TimeRange, rank: number): Place | undefined {
    const sql = `SELECT serial, time ${STANDING} ORDER BY time LIMIT 1 OFFSET ?`;
    return this.store.database.rows<Place>(sql, this.head.id, from, to, rank).at(0);
  }
}
