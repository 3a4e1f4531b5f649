import { createHash, randomUUID } from 'node:crypto';
import type { ConfigOptions } from '@driftline/client';
import { formatCount } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { formatCursor, type Position } from './cursor.ts';
import { Database, StoreError } from './database.ts';
import type { StoreOptions } from './options.ts';
import { plainJson } from './plain-json.ts';
import { SizeLimit } from './size-limit.ts';

const DEFAULT_SIZE = 2e9;

const tell = (message: string): void => console.error(printable(message));

/** A symbol's last estimate. */
export interface Head {
  /** The symbol's number in the tables. */
  id: number;
  label?: string;
  serial: number;
  time: number;
  sequence: number;
}

/** An estimate as it was stored. */
export interface Stored extends Position {
  /** Its rank in order of arrival, from 1. */
  serial: number;
  symbol: string;
  cursor: string;
  json: string;
}

/** What the source knows of its estimates beyond their records. */
export interface Provenance {
  /** A file's descriptions of its symbols. More may be added as it is read. */
  labels?: ReadonlyMap<string, string>;
  /** The options behind an estimate's `config`. It is asked only for a `config` that the store lacks. */
  optionsOf?: (estimate: Estimate) => ConfigOptions | undefined;
  /** The source gives every estimate from this time on, as a replay does, so no earlier run's may stand among them. */
  completeFrom?: number;
  /** The source is a live feed. Its history comes without alerts, so those of an earlier run must outlast it. */
  isFeed?: boolean;
}

/** What is stored with each batch, beside the estimates. */
interface Facts {
  /** Names what offsets count, so that another source's cursor is not mistaken for ours. */
  source: string;
  /** The serial of the source's first estimate. Those before it are from earlier runs. */
  start: number;
  /** By partition, one past the last offset. */
  reached: number[];
  /** Where the source's reader is to go on, in its own terms. */
  bookmark?: unknown;
  /** Estimates lost to the size limit. */
  dropped: number;
  limit: number;
}

/** Estimates in order of arrival, of which one stands for each symbol and time. */
export class EstimateStore {
  readonly database: Database;
  /** In order of first appearance. */
  readonly heads = new Map<string, Head>();
  facts!: Facts;
  /** The serial of the newest estimate. */
  end = 0;
  /** Earlier runs' estimates that this one has deleted. */
  private replaced = 0;
  private readonly configs = new Set<string>();
  private readonly limit: SizeLimit;

  constructor(
    { store: path, storeSize }: StoreOptions = {},
    private readonly provenance: Provenance = {},
  ) {
    this.database = new Database(path);
    this.load();
    this.limit = new SizeLimit(this.database, storeSize ?? this.facts.limit, tell);
    this.write(() => this.fit());
  }

  /** Takes estimates from now on from the topic of this name, or with none from a source never seen before. */
  follow(name: string = randomUUID()): void {
    const source = createHash('sha256').update(name).digest('hex').slice(0, 8);
    if (source === this.facts.source) return;
    this.write(() =>
      Object.assign(this.facts, { source, start: this.end + 1, reached: [], bookmark: undefined }),
    );
  }

  /** Stores estimates, their `positions` in the topic and the reader's `bookmark`, all or none. */
  append(estimates: readonly Estimate[], positions?: readonly Position[], bookmark?: unknown): Stored[] {
    let stored: Stored[] = [];
    this.write(() => {
      stored = estimates.map((estimate, index) => this.insert(estimate, positions?.[index]));
      this.facts.bookmark = bookmark;
    });
    return stored;
  }

  /** Ends a replay: the file is then whole by itself. */
  finish(): void {
    const { database, facts } = this;
    const later = [...this.heads.values()]
      .filter(({ serial }) => serial >= facts.start)
      .some(({ id, time }) =>
        database.value(
          'SELECT 1 FROM estimates WHERE symbol = ? AND time > ? AND standing LIMIT 1',
          id,
          time,
        ),
      );
    if (this.replaced > 0)
      tell(`${database.name}: this run replaced ${formatCount(this.replaced)} of its earlier estimates.`);
    if (later) tell(`${database.name} also keeps an earlier run's estimates for dates after these.`);
    database.checkpoint();
  }

  /** An estimate's JSON, unless it has been dropped. */
  record(serial: number): string | undefined {
    return this.database.value<string>('SELECT json FROM records WHERE serial = ?', serial);
  }

  optionsOf(config: string): ConfigOptions | undefined {
    const json = this.database.value<string>('SELECT json FROM configs WHERE hash = ?', plainJson(config));
    return json === undefined ? undefined : (JSON.parse(json) as ConfigOptions);
  }

  private load(): void {
    const { database } = this;
    const facts = database.value<string>("SELECT json FROM facts WHERE name = 'source'");
    const blank = { source: '', start: 1, reached: [], dropped: 0, limit: DEFAULT_SIZE };
    this.facts = facts ? (JSON.parse(facts) as Facts) : blank;
    this.end = database.value<number>('SELECT max(serial) FROM estimates') ?? 0;
    this.configs.clear();
    for (const [hash] of database.rows<[string]>('SELECT hash FROM configs'))
      this.configs.add(JSON.parse(hash) as string);
    this.heads.clear();
    const heads = database.rows<[number, string, string, number, number, number]>(
      'SELECT id, name, label, serial, time, sequence FROM symbols JOIN estimates ON serial = latest ORDER BY id',
    );
    for (const [id, name, text, serial, time, sequence] of heads) {
      const label = (JSON.parse(text) as string) || undefined;
      this.heads.set(JSON.parse(name) as string, { id, label, serial, time, sequence });
    }
  }

  /** A temporary store gives way to a full disk. A lasting one fails, and keeps all that it had. */
  private write(work: () => void, tries = 8): void {
    const { database } = this;
    try {
      database.transaction(() => {
        work();
        this.facts.limit = this.limit.bytes;
        database.run("REPLACE INTO facts VALUES ('source', ?)", plainJson(this.facts));
      });
    } catch (error) {
      if (!(error instanceof StoreError && error.lacksRoom) || database.path || tries === 0) throw error;
      this.load();
      this.limit.shrink();
      this.write(() => {
        this.fit();
        work();
      }, tries - 1);
    }
  }

  /** Brings the file within a limit that may have been lowered. */
  private fit(): void {
    this.facts.dropped += this.limit.reserve(0);
    this.database.execute('PRAGMA store.incremental_vacuum');
  }

  private insert(estimate: Estimate, position: Position = { partition: 0, offset: this.end }): Stored {
    const { database, facts } = this;
    const { symbol, sequence, alerts } = estimate;
    const { partition, offset } = position;
    const json = plainJson(estimate);
    facts.dropped += this.limit.reserve(json.length);
    while (facts.reached.length < partition) facts.reached.push(0);
    facts.reached[partition] = offset + 1;
    const cursor = formatCursor(facts);

    const previous = this.heads.get(symbol);
    const id = previous?.id ?? this.heads.size;
    const label = this.provenance.labels?.get(symbol) ?? previous?.label;
    const [serial, time] = [++this.end, Date.parse(estimate.time)];
    if (previous) this.supersede(previous, estimate, time);
    this.heads.set(symbol, { id, label, serial, time, sequence });
    database.run(
      'INSERT INTO estimates VALUES (?, ?, ?, ?, 1, ?, ?, ?, ?)',
      ...[serial, id, time, sequence, partition, offset, cursor, alerts?.length ? plainJson(alerts) : null],
    );
    database.run('INSERT INTO records VALUES (?, ?)', serial, json);
    database.run(
      'INSERT INTO symbols VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO UPDATE SET label = ?3, latest = ?4',
      ...[id, plainJson(symbol), plainJson(label ?? ''), serial],
    );
    this.learnConfig(estimate);
    return { serial, symbol, partition, offset, cursor, json };
  }

  /**
   * Takes out the estimates that a new one outdates.
   * - A replay deletes earlier runs' estimates over the time that this one covers. A lone final estimate covers only
   *   its own time, so one such run a day builds up a history.
   * - The estimate for the same time stops standing, and is kept for streams. So do this source's later ones if time
   *   has gone back within a run, since their ticks were misdated.
   */
  private supersede(previous: Head, { sequence, final, window }: Estimate, time: number): void {
    const { start } = this.facts;
    const { completeFrom, isFeed } = this.provenance;
    const isSameRun = previous.serial >= start && sequence > previous.sequence;
    const span = 'symbol = ? AND time BETWEEN ? AND ?';
    if (start > 1 && !isFeed) {
      const since = isSameRun ? previous.time : final ? time : Date.parse(window.from);
      const from = Math.min(time, Math.max(since, completeFrom ?? time));
      const sql = `DELETE FROM estimates WHERE ${span} AND serial < ?`;
      this.replaced += this.database.run(sql, previous.id, from, time, start);
    }
    const to = isSameRun ? Math.max(time, previous.time) : time;
    this.database.run(
      `UPDATE estimates SET standing = 0 WHERE ${span} AND standing AND (serial >= ? OR time = ?)`,
      ...[previous.id, time, to, start, time],
    );
  }

  private learnConfig(estimate: Estimate): void {
    const options = !this.configs.has(estimate.config) && this.provenance.optionsOf?.(estimate);
    if (!options) return;
    this.database.run('INSERT INTO configs VALUES (?, ?)', plainJson(estimate.config), plainJson(options));
    this.configs.add(estimate.config);
  }
}
