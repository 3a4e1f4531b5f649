import Record from 'kafkajs/src/protocol/recordBatch/record/v0/index.js';
import { expect, test } from 'vitest';
import { Records } from '../wire/records.ts';
import { parseRecord, withOtherSymbols } from './tick-records.ts';

/** Records of one batch. */
function batchOf(values) {
  const bytes = Buffer.concat(values.map((value, offsetDelta) => Record({ offsetDelta, value }).buffer));
  return new Records([{ bytes, count: values.length, baseOffset: 0, baseTimestamp: 0, appended: false }], 0);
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
  const [, record] = records;
  expect(parseRecord(record).ticks.some(({ symbol }) => !isKnown(symbol))).toBe(true);
  expect(withOtherSymbols(records, isKnown)).toEqual([record]);
});

test('known symbols are passed over, in any script', () => {
  expect(withOtherSymbols(batchOf([usual, `{"symbol": "€", ${rest}}`, 'no JSON']), isKnown)).toEqual([]);
});
