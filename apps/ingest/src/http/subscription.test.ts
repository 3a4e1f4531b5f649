import { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCursor } from './cursor.ts';
import { EstimateLog } from './estimate-log.ts';
import { Subscription } from './subscription.ts';

const SOURCE = '0123abcd';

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

function logOf(names, budget) {
  const log = new EstimateLog(SOURCE, budget);
  for (const name of names) log.append({ symbol: name[0], sequence: Number(name.slice(1)) });
  return log;
}

describe('a subscription', () => {
  it('starts at the latest or at the beginning, for the symbols asked', () => {
    const log = logOf(['A1', 'B1', 'A2']);
    const readers = [{}, { from: 'beginning' }, { symbols: new Set('B') }].map((request) =>
      read(log, request),
    );
    log.append({ symbol: 'B', sequence: 2 });
    for (const { subscription } of readers) subscription.send();
    expect(readers.map(({ names }) => names().join())).toEqual(['B1,A2,B2', 'A1,B1,A2,B2', 'B1,B2']);
  });

  it.each(['ffffffff.1', `${SOURCE}.9`])('starts afresh at the foreign cursor %s', (id) => {
    expect(read(logOf(['A1', 'A2', 'A3']), { cursor: parseCursor(id) }).names()).toEqual(['A3']);
  });

  it('resumes exactly on servers that read the partitions in other orders', () => {
    const partitions = [0, 0, 0, 0, 1, 1, 1, 3, 3];
    const order = fc.shuffledSubarray(partitions, { minLength: partitions.length });
    const connections = fc.array(fc.tuple(order, fc.nat(4)), { maxLength: 4 });
    fc.assert(
      fc.property(connections, (cut) => {
        const received = [];
        for (const [arrivals, taken] of [...cut, [partitions, Infinity]]) {
          const log = new EstimateLog(SOURCE);
          const counts = [0, 0, 0, 0];
          for (const partition of arrivals) {
            const sequence = ++counts[partition];
            log.append({ symbol: `P${partition}`, sequence }, { partition, offset: 2 * sequence });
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

  it('thins a stalled reader, in order and up to the latest, and buffers nothing for it', async () => {
    const log = logOf(['Q1', 'Q2', 'Q3'], 5000);
    const reader = read(log, {}, true);
    for (let sequence = 1; sequence <= 10_000; sequence++) {
      log.append({ symbol: 'A', sequence });
      reader.subscription.send();
    }
    expect(reader.output.writableLength).toBeLessThan(1100);
    const held = [...log.after(0)];
    expect(held.reduce((bytes, { event }) => bytes + event.length, 0)).toBeLessThan(5200);
    expect(held.filter(({ symbol }) => symbol === 'Q')).toHaveLength(3); // the busy symbol did not push it out

    await reader.resume();
    const sequences = reader.events.slice(1).map(({ sequence }) => sequence);
    expect(sequences.length).toBeLessThan(200);
    expect(sequences.at(-1)).toBe(10_000);
    expect(sequences).toEqual([...new Set(sequences)].sort((a, b) => a - b));
  });

  it('cuts off a reader that stays stalled, and only that one', () => {
    const log = logOf(Array.from({ length: 50 }, (_, index) => `A${index}`));
    const readers = [read(log, { from: 'beginning' }, true), read(log)];
    for (let beat = 0; beat < 4; beat++) readers.forEach(({ subscription }) => subscription.heartbeat());
    expect(readers.map(({ output }) => output.destroyed)).toEqual([true, false]);
  });
});
