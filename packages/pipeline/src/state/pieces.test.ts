import { expect, test } from 'vitest';
import { runLive } from '../test-run.ts';
import { Pieces } from './pieces.ts';

const largest = (parts) => Math.max(...[...parts].map(({ value }) => value.length));

test('a part that grows, shrinks and goes is read back whole, and leaves no piece behind', () => {
  const store = new Map();
  for (const length of [10, 200_000, 65_536, 65_537, 300_000, 5, 150_000, 0]) {
    const pieces = new Pieces();
    pieces.join('A', new Map(store));
    const value = length ? Buffer.from(Uint8Array.from({ length }, (_, at) => at % 251)) : null;
    for (const change of pieces.split([{ symbol: 'A', part: 'filters', value }]))
      if (change.value) store.set(change.part, change.value);
      else store.delete(change.part);
    expect(store.size).toBe(Math.ceil(length / 65_536));
    const read = new Map(store);
    new Pieces().join('A', read);
    expect(value ? value.equals(read.get('filters')) : !read.has('filters')).toBe(true);
  }
});

test("a wide basket's state fits small records, and restores", () => {
  const members = Array.from({ length: 40 }, (_, at) => `M${at}`);
  const ticks = Array.from({ length: 40 }, (_, day) =>
    members.map((symbol, at) => ({
      symbol,
      time: day * 864e5,
      rate: 4 + Math.sin(day * day + at * day) / 10,
    })),
  ).flat();
  const options = { every: '1mo', only: 'basket', baskets: { ALL: members } };
  const restarted = runLive(ticks, options, 1100);
  expect([...restarted.store.keys()]).toContain('ALL filters+1');
  expect(largest(restarted.store.values())).toBeLessThanOrEqual(65_536);
  expect(restarted.estimates).toEqual(runLive(ticks, options).estimates);
  expect(restarted.estimates.find(({ symbol }) => symbol === 'ALL').basket.members).toEqual(members);
});
