import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleEstimate } from '@driftline/samples';
import { scratchFolder } from '@driftline/testing/command';
import fc from 'fast-check';
import Sqlite from 'libsql';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { EstimateStore } from './estimate-store.ts';
import { ALL_TIME, SymbolHistory } from './symbol-history.ts';

const DAY = 864e5;
const iso = (day) => new Date(day * DAY).toISOString();
const days = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const newPath = () => join(scratchFolder(), 'history.db');

/** The least that the store reads of an estimate, marked with the `run` that made it. */
const light = (day, sequence, run = '', from = 0) => ({
  symbol: 'A',
  time: iso(day),
  sequence,
  window: { from: iso(from) },
  run,
});

function open(options, provenance) {
  const store = new EstimateStore(options, provenance);
  store.follow();
  return store;
}

const historyOf = (store, symbol = 'A') => new SymbolHistory(store, store.heads.get(symbol));
const held = (store, symbol) =>
  [...historyOf(store, symbol).pages(ALL_TIME)].flat().map((json) => JSON.parse(json));

/** What stands after each of several runs has written its days into one file. */
function afterRuns(...runs) {
  const path = newPath();
  let standing;
  runs.forEach(({ on, from = on[0], completeFrom, final }, index) => {
    const store = open({ store: path }, { completeFrom });
    store.append(on.map((day, at) => ({ ...light(day, at + 1, 'abc'[index], from), final })));
    standing = held(store).map(({ run, time }) => run + Date.parse(time) / DAY);
    store.database.close();
  });
  return standing.join(' ');
}

afterEach(() => vi.restoreAllMocks());

describe('history', () => {
  it('agrees with a plain list, through corrections and times that are taken back', () => {
    const steps = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1, maxLength: 120, size: 'max' });
    fc.assert(
      fc.property(steps, fc.integer({ min: 1, max: 9 }), (moves, points) => {
        const store = open();
        let [day, list] = [0, []];
        moves.forEach((move, index) => {
          const estimate = light((day += move + 1), index + 1);
          list = [...list.filter(({ time }) => time < estimate.time), estimate];
          store.append([estimate]);
        });
        const history = historyOf(store);
        expect(held(store)).toEqual(list);
        for (const asked of days(day - 10, day + 1))
          expect(history.asOf(asked * DAY)).toBe(
            JSON.stringify(list.findLast(({ time }) => time <= iso(asked))),
          );

        const ranks = [...history.thinned(ALL_TIME, points)].map(({ time }) =>
          list.findIndex((each) => each.time === time),
        );
        const strides = ranks.slice(1).map((rank, index) => rank - ranks[index]);
        expect([ranks.length, ranks.at(-1)]).toEqual([Math.min(points, list.length), list.length - 1]);
        if (strides.length > 0)
          expect([ranks[0], Math.max(...strides) - Math.min(...strides) <= 1]).toEqual([0, true]);
        store.database.close();
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  it('keeps the alerts of an estimate that a final one supersedes, each once', () => {
    const store = open();
    const alerts = [{ kind: 'vol-up', time: iso(1), message: '' }];
    store.append([{ ...light(1, 1), alerts }, { ...light(1, 2), alerts }, light(1, 3)]);
    expect([held(store).length, historyOf(store).alerts(ALL_TIME, 10)]).toEqual([1, alerts]);
  });

  it.each([
    ["keeps an earlier run's alert when a feed's history ends on its date", { isFeed: true }, 1],
    ["drops an earlier run's alert when a replay no longer raises it", { completeFrom: -Infinity }, 0],
  ])('%s', (_, provenance, kept) => {
    const store = open({}, provenance);
    store.append([{ ...light(1, 1, 'a'), alerts: [{ kind: 'vol-up', time: iso(1), message: '' }] }]);
    store.follow();
    store.append([light(1, 1, 'b')]);
    expect(held(store)).toEqual([light(1, 1, 'b')]);
    expect(historyOf(store).alerts(ALL_TIME, 10)).toHaveLength(kept);
  });

  const completeFrom = -Infinity;
  it.each([
    ['the same replay', { on: [2, 3, 4, 5], completeFrom }, 'b2 b3 b4 b5'],
    ['a replay at another pace', { on: [3, 5], from: 1, completeFrom }, 'b3 b5'],
    ['a replay from a date on', { on: [5, 6], from: 1, completeFrom: 4 * DAY }, 'a2 a3 b5 b6'],
    ['a replay of earlier dates', { on: [0, 1], completeFrom }, 'b0 b1 a2 a3 a4 a5'],
    ['a replay without --every', { on: [6], from: 1, final: true, completeFrom }, 'a2 a3 a4 a5 b6'],
    ['one that ends on a stored date', { on: [5], from: 1, final: true, completeFrom }, 'a2 a3 a4 b5'],
    ['a feed that starts from old history', { on: [3, 6], from: 1 }, 'a2 b3 a4 a5 b6'],
  ])('after %s, has one estimate for each time and loses no other date', (_, run, expected) => {
    expect(afterRuns({ on: [2, 3, 4, 5], completeFrom }, run)).toBe(expected);
  });

  it.each([
    [1, ['replaced 1 of', 'dates after these']],
    [2, ['replaced 2 of']],
  ])('says what a replay to day %i replaced, and what it left standing', (day, messages) => {
    const told = vi.spyOn(console, 'error').mockImplementation(() => undefined);
    const store = open({}, { completeFrom });
    store.append([light(1, 1), light(2, 2)]);
    store.follow();
    store.append([light(day, 1)]);
    store.finish();
    expect(told.mock.calls.flat()).toEqual(messages.map((each) => expect.stringContaining(each)));
  });

  it('keeps any symbol and label through a restart', () => {
    const [path, symbols] = [newPath(), ['a\0b', 'a\0c', '\ud800', '\ud801', '__proto__']];
    const store = open({ store: path }, { labels: new Map(symbols.map((symbol) => [symbol, symbol])) });
    store.append(symbols.map((symbol) => ({ ...light(1, 1), symbol })));
    store.database.close();
    const { heads } = open({ store: path });
    expect([...heads].map(([symbol, { label }]) => [symbol, label])).toEqual(
      symbols.map((each) => [each, each]),
    );
  });
});

describe('the size limit', () => {
  it("drops the busiest symbol's oldest, says so once, and holds for the file and its next use", () => {
    const told = vi.spyOn(console, 'error').mockImplementation(() => undefined);
    const path = newPath();
    const store = open({ store: path, storeSize: 1e6 });
    store.append(days(1, 5).map((day) => sampleEstimate('quiet', day)));
    store.append(days(1, 400).map((day) => sampleEstimate('busy', day)));
    const kept = held(store, 'busy').map(({ sequence }) => sequence);
    expect([held(store, 'quiet').length, kept]).toEqual([5, days(kept[0], 400)]);
    expect(kept.length * JSON.stringify(sampleEstimate('busy', 1)).length).toBeGreaterThan(0.7e6);
    expect(store.facts.dropped).toBe(kept[0] - 1);
    expect(historyOf(store, 'busy').droppedTo()).toBe(Date.parse(sampleEstimate('busy', kept[0] - 1).time));
    expect(historyOf(store, 'quiet').droppedTo()).toBeUndefined();
    expect(told.mock.calls).toEqual([[expect.stringContaining('is full')]]);
    store.database.close();
    expect(statSync(path).size).toBeLessThanOrEqual(1e6);
    expect(open({ store: path }).facts.limit).toBe(1e6);
  });

  it('shrinks a file to a lower limit', () => {
    vi.spyOn(console, 'error').mockImplementation(() => undefined);
    const path = newPath();
    const store = open({ store: path });
    store.append(days(1, 300).map((day) => sampleEstimate('A', day)));
    store.database.close();
    open({ store: path, storeSize: 1e6 }).database.close();
    expect(statSync(path).size).toBeLessThanOrEqual(1e6);
  });

  it("keeps each symbol's latest though they do not fit", () => {
    const told = vi.spyOn(console, 'error').mockImplementation(() => undefined);
    const store = open({ storeSize: 1e6 });
    for (const day of [1, 2]) store.append(days(1, 200).map((symbol) => sampleEstimate(`S${symbol}`, day)));
    const latest = [...store.heads.keys()].map(
      (symbol) => JSON.parse(historyOf(store, symbol).latest()).sequence,
    );
    expect(latest).toEqual(Array(200).fill(2));
    expect(String(told.mock.calls)).toContain('cannot hold even');
  });
});

describe('a file that cannot be used', () => {
  it.each([
    ['a table of rates', (path) => writeFileSync(path, 'date,rate\n'.repeat(500)), 'not a Driftline store'],
    ['a short note', (path) => writeFileSync(path, 'x'), 'not a Driftline store'],
    [
      "another program's database",
      (path) => new Sqlite(path).exec('CREATE TABLE t (x)'),
      'not a Driftline store',
    ],
    [
      "a later release's",
      (path) => {
        const { database } = open({ store: path });
        database.execute('PRAGMA store.user_version = 2');
        database.close();
      },
      'format 2, and this one reads 1',
    ],
  ])('is refused and left as it is: %s', (_, make, cause) => {
    const path = newPath();
    make(path);
    const before = readFileSync(path);
    expect(() => open({ store: path })).toThrow(cause);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it('is named, with the cause, if its folder is missing', () => {
    expect(() => open({ store: join(newPath(), 'h.db') })).toThrow(/h\.db": it cannot be opened or created/);
  });
});
