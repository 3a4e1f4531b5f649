import { expect, test } from 'vitest';
import { LogRecord } from '../wire/records.ts';
import { parseRecord, withOtherSymbols } from './tick-records.ts';

/** Records of one batch. */
function batchOf(values) {
  const bytes = Buffer.from(values.join('\xe9'));
  let start = 0;
  return values.map((value, offset) => {
    const record = new LogRecord(offset, bytes, 0, -1, start, Buffer.byteLength(value));
    start += record.size + 2;
    return record;
  });
}

const rest = '"time":1e12,"rate":1';
// The last is what the bytes of "é" read as, undecoded.
const known = new Set(['A', '€', 'Ã©']);
const isKnown = (symbol) => known.has(symbol);
const usual = `{"symbol":"A",${rest}}`;

test.each([
  `{"symbol":"B",${rest}}`,
  `{${rest}, "symbol" :\n "B"}`,
  `[${usual},{"symbol":"B",${rest}}]`,
  `{"symbol":"A","symbol":"B",${rest}}`,
  `{"symbol":"A\\"",${rest}}`,
  `{"\\u0073ymbo\\u006C":"B",${rest}}`,
  `{"symbol":"é",${rest}}`,
])('another symbol is found in %s', (value) => {
  const records = batchOf([usual, value, usual]);
  expect(parseRecord(records[1]).ticks.some(({ symbol }) => !isKnown(symbol))).toBe(true);
  expect(withOtherSymbols(records, isKnown)).toEqual([records[1]]);
});

test('known symbols are passed over, in any script', () => {
  expect(withOtherSymbols(batchOf([usual, `{"symbol": "€", ${rest}}`, 'no JSON']), isKnown)).toEqual([]);
});
