const VERSION = 1;
/** A value is closed at this many characters, which fits any usual limit on a batch. */
const VALUE_LENGTH = 16_000;

/** Rows as records' values of the form `{"version":1,"rows":[…]}`, in order. */
export function* packRows(rows: unknown[]): Generator<string> {
  for (let next = 0; next < rows.length;) {
    const texts: string[] = [];
    for (let length = 0; next < rows.length && length < VALUE_LENGTH; next++)
      length += texts[texts.push(JSON.stringify(rows[next])) - 1].length;
    yield `{"version":${VERSION},"rows":[${texts.join()}]}`;
  }
}

/** The rows of one such value, which holds `what`. */
export function unpackRows<Row>(value: string, what: string): Row[] {
  const { version, rows } = JSON.parse(value) as { version: number; rows: Row[] };
  if (version !== VERSION) throw new Error(`${what} has version ${version}; this release reads ${VERSION}`);
  return rows;
}
