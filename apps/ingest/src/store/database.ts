import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { quote, UsageError } from '@driftline/schema';
import Sqlite from 'libsql';
import { APPLICATION_ID, FORMAT, TABLES } from './format.ts';

type Value = string | number | null;

const FOREIGN = 'it is not a Driftline store, and was left as it is; name another file';
const NO_ROOM = 'its disk is full or cannot be written';

/** By SQLite's primary result code: https://sqlite.org/rescode.html */
const CAUSES: Partial<Record<number, string>> = {
  5: 'another process has it open, and a store serves one at a time',
  8: 'it is read-only',
  10: NO_ROOM,
  11: 'it is damaged; restore a copy, or delete it to start afresh',
  13: NO_ROOM,
  14: 'it cannot be opened or created',
  26: FOREIGN,
};

/** A failure of the database, in words. */
export class StoreError extends Error {
  constructor(
    message: string,
    readonly lacksRoom: boolean,
    options: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A SQLite file in the store's format, locked for this process. Without a path it is one that vanishes with it. */
export class Database {
  /** For messages. */
  readonly name: string;
  // libsql keeps an unnamed database in memory, unless it is attached under `temp_store = FILE`.
  private readonly sqlite = new Sqlite(':memory:');
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(readonly path?: string) {
    this.name = path === undefined ? 'the temporary store in TMPDIR' : `--store ${quote(path)}`;
    try {
      // SQLite takes a file of one byte for an empty one.
      if (path !== undefined && statSync(path, { throwIfNoEntry: false })?.size === 1)
        throw new Error(`${this.name}: ${FOREIGN}`);
      this.execute('PRAGMA temp_store = FILE; PRAGMA locking_mode = EXCLUSIVE');
      this.run('ATTACH ? AS store', path === undefined ? '' : resolve(path));
      this.execute('PRAGMA store.synchronous = NORMAL');
      this.checkFormat();
      this.execute(`PRAGMA store.journal_mode = ${path === undefined ? 'MEMORY' : 'WAL'}`);
      // 64 MiB holds the index of a million estimates, so that `asOf` reads only its record from the disk. A temporary
      // store writes only what overflows its cache, and must meet a full disk early.
      if (path !== undefined) this.execute('PRAGMA store.cache_size = -65536');
      this.execute('BEGIN EXCLUSIVE; COMMIT'); // takes the lock now, and keeps it
    } catch (error) {
      throw new UsageError((error as Error).message);
    }
  }

  /** Always all rows: libsql's `get` leaves its statement open, and then repeats its row whatever is asked. */
  rows<Row extends Value[]>(sql: string, ...values: Value[]): Row[] {
    return this.explained(() => this.prepared(sql).all(values) as Row[]);
  }

  /** The first column of the first row. */
  value<Type extends Value>(sql: string, ...values: Value[]): Type | undefined {
    return this.rows<[Type]>(sql, ...values).at(0)?.[0];
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.explained(() => this.prepared(sql).run(values).changes);
  }

  execute(sql: string): void {
    this.explained(() => this.sqlite.exec(sql));
  }

  /** libsql's own hides the cause of a failure behind that of its rollback, when SQLite has rolled back already. */
  transaction(work: () => void): void {
    this.execute('BEGIN');
    try {
      work();
      this.execute('COMMIT');
    } finally {
      if (this.sqlite.inTransaction) this.execute('ROLLBACK');
    }
  }

  /** The bytes in use. The file also holds those freed, which are used next. */
  size(): number {
    return (this.pragma('page_count') - this.pragma('freelist_count')) * this.pragma('page_size');
  }

  /** Moves the write-ahead log into the file, which can then be copied by itself. */
  checkpoint(): void {
    this.execute('PRAGMA store.wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.execute('DETACH store');
    this.sqlite.close();
  }

  private checkFormat(): void {
    const [application, format] = [this.pragma('application_id'), this.pragma('user_version')];
    if (application === 0 && format === 0 && this.value('SELECT count(*) FROM store.sqlite_schema') === 0) {
      this.execute('PRAGMA store.auto_vacuum = INCREMENTAL');
      this.transaction(() => this.execute(TABLES));
    } else if (application !== APPLICATION_ID) throw new Error(`${this.name}: ${FOREIGN}`);
    else if (format !== FORMAT)
      throw new Error(
        `${this.name}: a later Driftline wrote it in format ${format}, and this one reads ${FORMAT}; upgrade, or name another file`,
      );
  }

  private pragma(name: string): number {
    return this.value<number>(`PRAGMA store.${name}`) ?? 0;
  }

  private prepared(sql: string): Sqlite.Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.sqlite.prepare(sql);
      if (statement.reader) statement.raw();
      this.statements.set(sql, statement);
    }
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const { rawCode = 0, message } = error as Error & { rawCode?: number };
      const cause = CAUSES[rawCode & 0xff] ?? message;
      throw new StoreError(`${this.name}: ${cause}`, cause === NO_ROOM, { cause: error });
    }
  }
}
