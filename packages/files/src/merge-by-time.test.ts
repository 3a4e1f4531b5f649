import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeByTime } from './merge-by-time.ts';

test('streams in time order merge as a stable sort of them all would, with every reject', async () => {
  const batchesOfGaps = fc.array(fc.array(fc.nat(2), { maxLength: 4 }), { maxLength: 4 });
  const property = fc.asyncProperty(fc.array(batchesOfGaps, { maxLength: 9 }), async (gaps) => {
    const streams = gaps.map((batches, symbol) => {
      let time = 0;
      return batches.map((own) => ({
        ticks: own.map((gap, rate) => ({ symbol, time: (time += gap), rate })),
        rejects: [symbol],
      }));
    });
    const merged = [];
    const sources = streams.map(async function* (batches) {
      yield* batches;
    });
    for await (const batch of mergeByTime(sources)) merged.push(batch);
    const all = (batches, part) => batches.flatMap((batch) => batch[part]);
    expect(all(merged, 'ticks')).toEqual(all(streams.flat(), 'ticks').sort((a, b) => a.time - b.time));
    expect(all(merged, 'rejects').sort()).toEqual(all(streams.flat(), 'rejects'));
  });
  await fc.assert(property, { seed: 1 });
});
