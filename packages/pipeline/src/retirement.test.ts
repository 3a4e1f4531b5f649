import { DAY } from '@driftline/core';
import { expect, it } from 'vitest';
import { runLive } from './test-run.ts';

const days = (symbol, from, to) =>
  Array.from({ length: to - from }, (_, day) => ({
    symbol,
    time: (12_000 + from + day) * DAY,
    rate: 5 + (day % 3) / 100,
  }));
const merged = (...feeds) => feeds.flat().sort((a, b) => a.time - b.time);
const options = { retireAfter: '30d', only: 'level' };
const finals = ({ estimates }) =>
  estimates.filter(({ final }) => final).map(({ symbol, window }) => [symbol, window.observations]);

it.each([Infinity, 7])(
  'gives an expired symbol a final estimate, and deletes its state (restarts: %d)',
  (size) => {
    const run = runLive(merged(days('OLD', 0, 50), days('BRIEF', 0, 3), days('LIVE', 0, 100)), options, size);
    expect(finals(run)).toEqual([
      ['BRIEF', 3],
      ['OLD', 50],
    ]);
    expect(run.state.symbols()).toEqual(['LIVE']);
    expect(new Set([...run.store.values()].map(({ symbol }) => symbol))).toEqual(new Set(['LIVE']));
  },
);

it('keeps a symbol until its span has passed', () => {
  expect(finals(runLive(merged(days('OLD', 0, 50), days('LIVE', 0, 80)), options))).toEqual([]);
});

it.each([Infinity, 7])('starts a symbol afresh when it returns (restarts: %d)', (size) => {
  const run = runLive(merged(days('A', 0, 40), days('A', 100, 125), days('LIVE', 0, 125)), options, size);
  expect(finals(run)).toEqual([['A', 40]]);
  expect(finals(run.state.estimateEnd()).sort()).toEqual([
    ['A', 25],
    ['LIVE', 125],
  ]);
});

it('makes room at --max-symbols, even if every symbol has expired', () => {
  const ticks = [...days('MARCH', 0, 40), ...days('JUNE', 90, 130)];
  const run = runLive(ticks, { ...options, maxSymbols: 1 });
  expect([run.rejects, run.state.symbols()]).toEqual([[], ['JUNE']]);
  expect(runLive(ticks, { maxSymbols: 1 }).rejects).toHaveLength(40);
});

it.each([1, 20, 25])('retires nobody because of %i ticks from a wrong clock', (count) => {
  const before = merged(days('A', 0, 50), days('B', 0, 50));
  const run = runLive([...before, ...days('B', 9000, 9000 + count), ...days('A', 50, 100)], options);
  expect(finals(run).map(([symbol]) => symbol)).not.toContain('A');
});

it('does not retire a symbol while its history loads', () => {
  expect(finals(runLive([...days('A', 0, 200), ...days('B', 0, 200)], options))).toEqual([]);
});
