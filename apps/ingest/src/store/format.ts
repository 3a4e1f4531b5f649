// The stored format. Times are epoch milliseconds. Text from users is stored as JSON, since the driver cuts a string
// at a NUL.

/** SQLite's `application_id`: "DRFT". */
export const APPLICATION_ID = 0x44524654;
/** SQLite's `user_version`. Raise it when the tables change their form or their meaning. */
export const FORMAT = 1;

export const TABLES = `
  CREATE TABLE store.facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);

  CREATE TABLE store.configs (hash TEXT PRIMARY KEY, json TEXT NOT NULL);

  CREATE TABLE store.symbols (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    label TEXT NOT NULL,
    latest INTEGER NOT NULL, -- the serial of its last estimate
    dropped_to INTEGER       -- the latest time that the size limit has cost it
  );

  CREATE TABLE store.estimates (
    serial INTEGER PRIMARY KEY, -- in order of arrival
    symbol INTEGER NOT NULL,
    time INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    standing INTEGER NOT NULL,  -- 0 once superseded or taken back: then only streams give it
    partition INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    cursor TEXT NOT NULL,       -- its id in a stream
    alerts TEXT
  );
  CREATE INDEX store.by_time ON estimates (symbol, time, standing);
  CREATE INDEX store.with_alerts ON estimates (symbol, time) WHERE alerts IS NOT NULL;

  -- Apart, so that the rows above stay small and quick to scan.
  CREATE TABLE store.records (serial INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TRIGGER store.cascade AFTER DELETE ON estimates BEGIN
    DELETE FROM records WHERE serial = old.serial;
  END;

  PRAGMA store.application_id = ${APPLICATION_ID};
  PRAGMA store.user_version = ${FORMAT};
`;
