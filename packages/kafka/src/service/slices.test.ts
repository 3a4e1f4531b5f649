import { expect, test } from 'vitest';
import { LogRecord } from '../wire/records.ts';
import { slicesOf } from './slices.ts';

let rate = 0;
const ticks = (count) => Array.from({ length: count }, () => ({ symbol: 'A', time: 1e12, rate: rate++ }));
const values = [
  ticks(1)[0],
  [...ticks(700), 'bad'],
  'bad',
  ticks(67),
  ticks(256),
  [null, ...ticks(300)],
  ticks(1),
];
const records = values.map((value, index) => {
  const bytes = Buffer.from(JSON.stringify(value));
  return new LogRecord(2 * index, bytes, 0, -1, 0, bytes.length);
});

function slicesFrom(position) {
  const rest = records.filter(({ offset }) => offset >= position.offset);
  return [...slicesOf({ partition: 0, records: rest, next: 20, stable: 20 }, position, () => true)];
}
const contents = (slices) => ({
  rates: slices.flatMap((slice) => slice.ticks.map((tick) => tick.rate)),
  letters: slices.flatMap((slice) => slice.letters.map(({ headers }) => headers.origin)),
});

test('going on from the end of any slice gives each tick and each dead letter once', () => {
  const slices = slicesFrom({ topic: 't', offset: 0, ticksTaken: 0 });
  const whole = {
    rates: Array.from({ length: rate }, (_, index) => index),
    letters: ['t/0@2', 't/0@4', 't/0@10'],
  };
  expect(contents(slices)).toEqual(whole);
  expect(slices.some(({ position }) => position.ticksTaken > 0)).toBe(true);
  expect(Math.max(...slices.map((slice) => slice.ticks.length))).toBe(256);
  slices.forEach(({ position }, index) => {
    expect(contents([...slices.slice(0, index + 1), ...slicesFrom(position)])).toEqual(whole);
  });
});

test('an empty fetch keeps a position inside a record', () => {
  const position = { topic: 't', offset: 2, ticksTaken: 255 };
  const slices = [...slicesOf({ partition: 0, records: [], next: 2, stable: 2 }, position, () => true)];
  expect(slices.map((slice) => slice.position)).toEqual([position]);
});
