import { type Cursor, isAhead, parseCursor } from '../store/cursor.ts';
import type { EstimateStore, Stored } from '../store/estimate-store.ts';

/** Readers that keep up share the newest entries, encoded once, and ask the store for nothing. */
const SHARED = 256;
const COLUMNS =
  'SELECT serial, name, partition, offset, cursor FROM estimates CROSS JOIN symbols ON id = symbol';
type Row = [serial: number, name: string, partition: number, offset: number, cursor: string];

/** An estimate as it goes out. */
export interface Entry extends Omit<Stored, 'json'> {
  /** The whole server-sent event, under its own id or another. */
  event(id?: string): Buffer;
}

function entryOf(place: Omit<Stored, 'json'>, json: () => string | undefined): Entry {
  const encode = (id: string): Buffer => Buffer.from(`id: ${id}\ndata: ${json()}\n\n`);
  let own: Buffer | undefined;
  return { ...place, event: (id) => (id ? encode(id) : (own ??= encode(place.cursor))) };
}

/** A store's estimates in order of arrival. A reader holds only a serial number, so one that stalls costs no memory. */
export class EstimateLog {
  private newest: Entry[] = [];

  constructor(readonly store: EstimateStore) {}

  /** Takes note of what the store has just gained. */
  extend(stored: Stored[]): void {
    for (const each of stored.slice(-SHARED)) this.newest.push(entryOf(each, () => each.json));
    this.newest.splice(0, this.newest.length - SHARED);
  }

  /** The next few entries of `symbols` after `serial`; none only at the end. Use them before anything is appended. */
  after(serial: number, symbols?: Set<string>): Entry[] {
    const { store, newest } = this;
    if (store.end - serial <= newest.length)
      return newest
        .slice(newest.length - (store.end - serial))
        .filter(({ symbol }) => symbols?.has(symbol) ?? true);
    const ids = symbols && JSON.stringify([...symbols].map((symbol) => store.heads.get(symbol)?.id));
    return this.read(
      `${COLUMNS} WHERE serial > ?1 AND (?2 IS NULL OR +symbol IN (SELECT value FROM json_each(?2)))
        ORDER BY serial LIMIT 8`,
      ...[serial, ids ?? null],
    );
  }

  /** The entry of that serial, unless it has been dropped. */
  at(serial: number): Entry | undefined {
    return this.read(`${COLUMNS} WHERE serial = ?`, serial).at(0);
  }

  /** The serial up to which a cursor has had every entry, or undefined if it is not one of this source's. */
  placeOf({ source, reached }: Cursor): number | undefined {
    const { facts, end, database } = this.store;
    if (source !== facts.source || isAhead(reached, facts.reached)) return undefined;
    let [low, high] = [facts.start - 1, end];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      const next = database.value<string>('SELECT cursor FROM estimates WHERE serial >= ? LIMIT 1', middle);
      if (isAhead(parseCursor(next ?? '')?.reached ?? [], reached)) high = middle - 1;
      else low = middle;
    }
    return low;
  }

  private read(sql: string, ...values: (number | string | null)[]): Entry[] {
    return this.store.database.rows<Row>(sql, ...values).map(([serial, name, partition, offset, cursor]) => {
      const symbol = JSON.parse(name) as string;
      return entryOf({ serial, symbol, partition, offset, cursor }, () => this.store.record(serial));
    });
  }
}
