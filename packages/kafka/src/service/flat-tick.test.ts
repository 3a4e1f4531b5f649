import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogRecord } from '../wire/records.ts';
import { flatTick } from './flat-tick.ts';

/** The text as a record, between neighbours that would complete it if it were overrun. */
const read = (text) =>
  flatTick(new LogRecord(0, Buffer.from(`{${text}1"}`), 0, -1, 1, Buffer.byteLength(text)));

function fieldsOf(text) {
  const { symbol, time, rate, bid, ask } = JSON.parse(text);
  return { symbol, time, rate, bid, ask };
}

const USUAL = [
  '{"symbol":"US2Y","time":1577836800000,"rate":4.499973}',
  '{"time": "2024-01-02T10:00:00.123+01:00", "rate": -0.30000000000000004, "symbol": "EUR 3M", "venue": "X"}',
  '{"symbol":"Aa","time":"2024-01-02","bid":0.5,"ask":-0,"symbol":"BB"}',
];

test.each(USUAL)('%s is read without JSON.parse', (text) => {
  expect(read(text)).toStrictEqual(fieldsOf(text));
});

test('numbers of any length are rounded as JSON.parse rounds them', () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,17})(\.\d{1,18})?$/, { size: 'medium' });
  fc.assert(
    fc.property(number, (text) => Object.is(read(`{"rate":${text}}`)?.rate, JSON.parse(text))),
    { seed: 1, numRuns: 3000 },
  );
});

test('after any change of one character, a record is declined or read as JSON.parse reads it', () => {
  let accepted = 0;
  for (const text of USUAL)
    for (let at = 0; at <= text.length; at++)
      for (const put of ['', ...'{}[]":,\\ \t\n\x7f-+.01eEé'])
        for (const rest of [text.slice(at), text.slice(at + 1), '']) {
          const changed = text.slice(0, at) + put + rest;
          const found = read(changed);
          if (found) expect(found, changed).toStrictEqual(fieldsOf(changed));
          if (found) accepted++;
        }
  expect(accepted).toBeGreaterThan(1000);
});

test('covariates are left to JSON.parse, whatever they hold', () => {
  for (const value of ['1', '"x"', '{"volume":1}'])
    expect(read(`{"symbol":"A","time":"2024-01-02","rate":1,"covariates":${value}}`)).toBeUndefined();
});
