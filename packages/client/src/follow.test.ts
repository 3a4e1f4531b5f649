import { sampleEstimate } from '@driftline/samples';
import { from, lastValueFrom, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { follow } from './follow.ts';
import { GapError } from './gap.ts';
import { jsonSchemas } from './json-schema.ts';

/** `A3` is symbol A's third estimate; an object is a record as it stands. */
function deliver(...items) {
  const record = (item) => (typeof item === 'string' ? sampleEstimate(item[0], Number(item.slice(1))) : item);
  return from(items.map((item) => (item === 'caught-up' ? item : { json: JSON.stringify(record(item)) })));
}

async function seen(deliveries, options) {
  const events = [];
  await follow(deliveries, { onGap: ({ message }) => events.push(message), ...options }).forEach(
    ({ symbol, sequence }) => events.push(symbol + sequence),
  );
  return events;
}

describe('following a source', () => {
  it('filters by symbol and drops repeats, afresh for each subscription', async () => {
    const estimates = follow(deliver('A7', 'B1', 'A7', 'B5', 'A8'), { symbols: ['A'] }).pipe(toArray());
    for (let round = 0; round < 2; round++)
      expect((await lastValueFrom(estimates)).map(({ sequence }) => sequence)).toEqual([7, 8]);
  });

  it('tells of a gap or a restart before the estimate that follows it', async () => {
    expect(await seen(deliver('A1', 'A5', 'A2', 'A3'))).toEqual([
      'A1',
      '"A": missed estimates 2 to 4',
      'A5',
      '"A": the sequence went back from 5 to 2',
      'A2',
      'A3',
    ]);
  });

  it('does not take other figures under the same number for a repeat', async () => {
    expect(await seen(deliver('A1', { ...sampleEstimate('A', 1), config: 'other' }))).toHaveLength(3);
  });

  it("tells of a new symbol's lost beginning", async () => {
    expect(await seen(deliver('A7', 'caught-up', 'B1', 'C3'))).toEqual([
      'A7',
      'B1',
      '"C": missed estimates 1 to 2',
      'C3',
    ]);
  });

  it('fails at a gap that nobody listens for', async () => {
    await expect(lastValueFrom(follow(deliver('A1', 'A3'), {}))).rejects.toBeInstanceOf(GapError);
  });

  it("refuses a bad record by its field, and lets a later release's fields pass", async () => {
    const estimate = sampleEstimate('A', 1);
    const newer = { ...estimate, extra: 1, vol: { ...estimate.vol, extra: 1 } };
    const bad = { ...newer, vol: { ...newer.vol, value: 'high' } };
    expect(await seen(deliver(bad, newer))).toEqual([expect.stringContaining('vol.value'), 'A1']);
    const published = z.fromJSONSchema(jsonSchemas().estimate);
    expect([bad, newer].map((record) => published.safeParse(record).success)).toEqual([false, true]);
  });
});
