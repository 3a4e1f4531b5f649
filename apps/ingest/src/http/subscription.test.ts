import { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseCursor } from '../store/cursor.ts';
import { EstimateStore } from '../store/estimate-store.ts';
import { EstimateLog } from './estimate-log.ts';
import { Subscription } from './subscription.ts';

/** A subscription whose socket takes nothing while `stalled`. */
function read(log, request = {}, stalled = false) {
  const events = [];
  let held;
  const output = new Writable({
    highWaterMark: 1000,
    write(chunk, _encoding, done) {
      const [, id, data] = /^id: (.*)\ndata: (.*)\n\n$/.exec(chunk.toString()) ?? [];
      if (data) events.push({ id, ...JSON.parse(data) });
      if (stalled) held = done;
      else done();
    },
  });
  const subscription = new Subscription(log, output, { from: 'latest', ...request });
  subscription.send();
  const resume = () => ((stalled = false), held(), setImmediate());
  return {
    subscription,
    output,
    events,
    resume,
    names: () => events.map(({ symbol, sequence }) => symbol + sequence),
  };
}

function append(log, symbol, sequence, positions) {
  const time = new Date(sequence * 1000).toISOString();
  log.extend(log.store.append([{ symbol, sequence, time, window: { from: time } }], positions));
}

function logOf(names) {
  const store = new EstimateStore();
  onTestFinished(() => store.database.close());
  store.follow('estimates');
  const log = new EstimateLog(store);
  for (const name of names) append(log, name[0], Number(name.slice(1)));
  return log;
}

describe('a subscription', () => {
  it('starts at the latest or at the beginning, for the symbols asked', () => {
    const log = logOf(['A1', 'B1', 'A2']);
    const readers = [{}, { from: 'beginning' }, { symbols: new Set('B') }].map((request) =>
      read(log, request),
    );
    append(log, 'B', 2);
    for (const { subscription } of readers) subscription.send();
    expect(readers.map(({ names }) => names().join())).toEqual(['B1,A2,B2', 'A1,B1,A2,B2', 'B1,B2']);
  });

  it.each(['ffffffff.1', 'own.9'])('starts afresh at the foreign cursor %s', (id) => {
    const log = logOf(['A1', 'A2', 'A3']);
    expect(read(log, { cursor: parseCursor(id.replace('own', log.store.facts.source)) }).names()).toEqual([
      'A3',
    ]);
  });

  it('resumes exactly on servers that read the partitions in other orders', () => {
    const partitions = [0, 0, 0, 0, 1, 1, 1, 3, 3];
    const order = fc.shuffledSubarray(partitions, { minLength: partitions.length });
    const connections = fc.array(fc.tuple(order, fc.nat(4)), { maxLength: 4 });
    fc.assert(
      fc.property(connections, (cut) => {
        const received = [];
        for (const [arrivals, taken] of [...cut, [partitions, Infinity]]) {
          const log = logOf([]);
          const counts = [0, 0, 0, 0];
          for (const partition of arrivals) {
            const sequence = ++counts[partition];
            append(log, `P${partition}`, sequence, [{ partition, offset: 2 * sequence }]);
          }
          const cursor = received.length > 0 ? parseCursor(received.at(-1).id) : undefined;
          received.push(...read(log, { from: 'beginning', cursor }).events.slice(0, taken));
        }
        const of = (name) => received.filter(({ symbol }) => symbol === name).map(({ sequence }) => sequence);
        expect(['P0', 'P1', 'P3'].map(of)).toEqual([
          [1, 2, 3, 4],
          [1, 2, 3],
          [1, 2],
        ]);
      }),
      { seed: 1 },
    );
  });

  it('buffers nothing for a stalled reader, and then gives it all that it asked for from the store', async () => {
    const log = logOf(['A1', 'Q1']);
    const reader = read(log, { symbols: new Set('A') }, true);
    for (let sequence = 2; sequence <= 1000; sequence++) {
      for (const symbol of 'AQ') append(log, symbol, sequence);
      reader.subscription.send();
    }
    expect(reader.output.writableLength).toBeLessThan(1200);
    await reader.resume();
    expect(reader.names()).toEqual(Array.from({ length: 1000 }, (_, index) => `A${index + 1}`));
  });

  it('cuts off a reader that stays stalled, and only that one', () => {
    const log = logOf(Array.from({ length: 50 }, (_, index) => `A${index}`));
    const readers = [read(log, { from: 'beginning' }, true), read(log)];
    for (let beat = 0; beat < 4; beat++) readers.forEach(({ subscription }) => subscription.heartbeat());
    expect(readers.map(({ output }) => output.destroyed)).toEqual([true, false]);
  });
});
