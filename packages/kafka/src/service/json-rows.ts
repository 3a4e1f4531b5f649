import { runsOf } from '../text-runs.ts';

const VERSION = 1;
/** A value is closed at this many characters, which fits any usual limit on a batch. */
const VALUE_LENGTH = 16_000;

/** Rows as records' values of the form `{"version":1,"rows":[…]}`, in order. */
export function* packRows(rows: unknown[]): Generator<string> {
  const texts = rows.map((row) => JSON.stringify(row));
  for (const run of runsOf(texts, { length: VALUE_LENGTH }))
    yield `{"version":${VERSION},"rows":[${run.join()}]}`;
}

/** The rows of one such value, which holds `what`. */
export function unpackRows<Row>(value: string, what: string): Row[] {
  const { version, rows } = JSON.parse(value) as { version: number; rows: Row[] };
  if (version !== VERSION) throw new Error(`${what} has version ${version}; this release reads ${VERSION}`);
  return rows;
}
