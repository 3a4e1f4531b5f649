import { createRequire } from 'node:module';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decompress, MAX_BATCH_BYTES } from './decompress.ts';
import { readBatches } from './record-batches.ts';

// kafkajs's encoder is the independent party here; the broker's own bytes are read in the tests of ingest.
const require = createRequire(import.meta.url);
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
const Record = require('kafkajs/src/protocol/recordBatch/record/v0');
const crc32C = require('kafkajs/src/protocol/recordBatch/crc32C');

async function batch(firstOffset, messages, { control = false, ...fields } = {}) {
  const records = messages.map((message, offsetDelta) => Record({ offsetDelta, ...message }));
  const { buffer } = await RecordBatch({
    firstOffset,
    lastOffsetDelta: records.length - 1,
    records,
    ...fields,
  });
  if (control) buffer[22] |= 1 << 5;
  buffer.writeUInt32BE(crc32C(buffer.subarray(21)), 17);
  return buffer;
}
const from = (producerId, offset, value) => batch(offset, [{ value }], { producerId, transactional: true });
const marker = (producerId, offset) =>
  batch(offset, [{ value: '' }], { producerId, transactional: true, control: true });

async function read(batches, offset = 0, aborted = []) {
  const { records, next } = await readBatches(Buffer.concat(await Promise.all(batches)), offset, aborted);
  return { values: [...records].map(({ text }) => text), next };
}

describe('readBatches', () => {
  test('gives back any keys and values, past headers and timestamps of any size', async () => {
    const bytes = fc.option(
      fc.uint8Array({ maxLength: 300, size: 'max' }).map((array) => Buffer.from(array)),
    );
    const message = fc.record({
      key: bytes,
      value: bytes,
      timestampDelta: fc.integer({ min: 0, max: 2 ** 42 }),
      headers: fc.constantFrom({}, { trace: 'abc' }),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(message, { minLength: 1 }),
        fc.constantFrom(0, 1),
        async (messages, compression) => {
          const { records } = await readBatches(await batch(2 ** 40, messages, { compression }), 0, []);
          expect([...records].map(({ offset, key, value }) => ({ offset, key, value }))).toEqual(
            messages.map(({ key, value }, index) => ({ offset: 2 ** 40 + index, key, value })),
          );
        },
      ),
      { seed: 1 },
    );
  });

  test('starts inside a batch, and leaves a batch that the fetch cut short', async () => {
    const cut = batch(3, [{ value: 'd'.repeat(100) }]).then((bytes) => bytes.subarray(0, -1));
    expect(await read([batch(0, [{ value: 'a' }, { value: 'b' }, { value: 'c' }]), cut], 1)).toEqual({
      values: ['b', 'c'],
      next: 3,
    });
  });

  test('steps past a batch that compaction emptied', async () => {
    expect(await read([batch(5, [], { lastOffsetDelta: 9 })], 5)).toEqual({ values: [], next: 15 });
  });

  test('drops aborted records of overlapping transactions, and keeps what their producers commit later', async () => {
    const log = [
      from(1, 0, 'x'),
      from(2, 1, 'x'),
      from(3, 2, 'a'),
      marker(2, 3),
      from(2, 4, 'b'),
      from(1, 5, 'x'),
    ];
    log.push(marker(1, 6), from(1, 7, 'c'), marker(1, 8), from(1, 9, 'x'), marker(1, 10));
    const aborted = [
      [2n, 1],
      [1n, 0],
      [1n, 9],
    ].map(([producerId, firstOffset]) => ({ producerId, firstOffset }));
    expect(await read(log, 0, aborted)).toEqual({ values: ['a', 'b', 'c'], next: 11 });
  });

  test('ends before a new leader epoch', async () => {
    const log = [4, 4, 5].map((partitionLeaderEpoch, offset) =>
      batch(offset, [{ value: 'a' }], { partitionLeaderEpoch }),
    );
    expect(await readBatches(Buffer.concat(await Promise.all(log)), 0, [])).toMatchObject({
      next: 2,
      epoch: 4,
    });
  });

  test('gives no record of a batch with any bit flipped under its checksum, and skips no other', async () => {
    const good = await batch(6, [{ value: '5.30' }]);
    const intact = await batch(7, [{ value: '5.31' }, { value: '5.32' }]);
    for (let bit = 17 * 8; bit < intact.length * 8; bit++) {
      const flipped = Buffer.from(intact);
      flipped[bit >> 3] ^= 1 << (bit & 7);
      expect(await read([good, flipped], 6)).toEqual({ values: ['5.30'], next: 7 });
      const { records, corrupt, next } = await readBatches(flipped, 7, []);
      expect({ records: [...records], corrupt }).toEqual({ records: [], corrupt: true });
      expect([8, 9]).toContain(next);
    }
  });

  test('does not unpack zstd past the limit', async () => {
    // A frame with a window of 128 KiB, then blocks that each repeat one byte that many times.
    const block = (last) => [2 | Number(last), 0, 0x10, 7];
    const frame = (blocks) =>
      Buffer.from([
        0x28,
        0xb5,
        0x2f,
        0xfd,
        0,
        0x38,
        ...Array.from({ length: blocks }, (_, index) => block(index === blocks - 1)).flat(),
      ]);
    expect((await decompress(4, frame(2))).equals(Buffer.alloc(2 ** 18, 7))).toBe(true);
    const most = MAX_BATCH_BYTES / 2 ** 17;
    expect((await decompress(4, frame(most))).length).toBe(MAX_BATCH_BYTES);
    expect(await decompress(4, frame(most + 1))).toBeUndefined();
    expect(await decompress(4, frame(100_000))).toBeUndefined();
    // The same blocks, in a frame that states their size: 1 GiB.
    const sized = Buffer.from([
      0x28,
      0xb5,
      0x2f,
      0xfd,
      0x80,
      0x38,
      0,
      0,
      0,
      0x40,
      ...frame(2 ** 13).subarray(6),
    ]);
    expect(await decompress(4, sized)).toBeUndefined();
  });

  test('does not unpack a batch past the limit', async () => {
    const bomb = await batch(0, [{ value: Buffer.alloc(MAX_BATCH_BYTES + 1) }], { compression: 1 });
    const { records, next } = await readBatches(bomb, 0, []);
    expect([...records].map(({ oversized }) => oversized)).toEqual([true]);
    expect(next).toBe(1);
  });
});
