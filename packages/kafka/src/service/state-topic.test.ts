import { expect, test } from 'vitest';
import { decodeState, stateRecords } from './state-topic.ts';

// Version 1 as users' topics hold it. Never edit these records: every later release must read them.
const stored = [
  ['["part","US \\"10Y\\" \\ud800","rows/3"]', '\u0001\u0002'],
  [
    '["position"]',
    '{"version":1,"topic":"driftline.ticks","estimatesTopic":"driftline.estimates","offset":5000000000,"ticksTaken":256}',
  ],
];
const state = {
  position: { topic: 'driftline.ticks', estimatesTopic: 'driftline.estimates', offset: 5e9, ticksTaken: 256 },
  parts: [{ symbol: 'US "10Y" \ud800', part: 'rows/3', value: Buffer.from([1, 2]) }],
};
const latest = (records) => new Map(records.map(([key, value]) => [key, Buffer.from(value)]));

test('version 1 is read', () => {
  expect(decodeState(latest(stored))).toEqual({ ...state, pages: [] });
});

test('version 1 is what is written', () => {
  expect(stateRecords(state.position, state).map(({ key, value }) => [key, String(value)])).toEqual(stored);
});

test('a later version is refused', () => {
  expect(() => decodeState(latest([['["position"]', '{"version":2}']]))).toThrow('has version 2');
});
