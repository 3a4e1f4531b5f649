import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Outbox } from './outbox.ts';

/** An outbox whose commits stay in flight until the test ends them. `take` adds one tick and its estimate. */
function heldOutbox() {
  const commits = [];
  const commit = ([[, estimates]], [{ offset }]) =>
    new Promise((resolve, reject) => commits.push({ estimates: estimates.length, offset, resolve, reject }));
  let position = { topic: 'ticks', offset: 0, ticksTaken: 0 };
  const outbox = new Outbox(
    { options: { group: 'group', estimatesTopic: 'estimates' }, partition: 0 },
    { position, transactions: { commit } },
    { changes: () => [], optionsOf: () => '{}' },
    () => undefined,
  );
  const take = async () => {
    const tick = { symbol: 'A', time: 0, rate: 4, origin: { source: 'ticks/0', position: position.offset } };
    position = { ...position, offset: position.offset + 1 };
    const slice = { ticks: [tick], rejects: [], letters: [], records: [], position };
    outbox.add(slice, [{ estimates: [{ symbol: 'A' }], rejects: [] }]);
    outbox.sendSoon();
    await settle();
  };
  return { outbox, commits, take };
}

test('all that is done during a commit goes into the next, which waits for a slice to end', async () => {
  const { outbox, commits, take } = heldOutbox();
  for (let tick = 0; tick < 3; tick++) await take();
  outbox.open();
  commits[0].resolve();
  await settle();
  expect(commits).toHaveLength(1);
  await take();
  expect(commits).toMatchObject([
    { estimates: 1, offset: 1 },
    { estimates: 3, offset: 4 },
  ]);
});

test('a failed commit stops the queued one, and is thrown to whoever waits next', async () => {
  const { outbox, commits, take } = heldOutbox();
  await take();
  await take();
  commits[0].reject(new Error('fenced'));
  await take();
  for (const wait of ['settled', 'send', 'finish']) await expect(outbox[wait]()).rejects.toThrow('fenced');
  expect(commits).toHaveLength(1);
  expect(outbox.committed.offset).toBe(0);
});

test('a queued commit is not made once the partition is dropped', async () => {
  const { outbox, commits, take } = heldOutbox();
  await take();
  await take();
  outbox.discard();
  commits[0].resolve();
  await settle();
  expect(commits).toHaveLength(1);
});

test('finishing waits for the queued commit and for a checkpoint after it', async () => {
  const { outbox, commits, take } = heldOutbox();
  await take();
  await take();
  let isFinished = false;
  void outbox.finish().then(() => (isFinished = true));
  for (let ended = 0; ended < commits.length; ended++) {
    expect(isFinished).toBe(false);
    commits[ended].resolve();
    await settle();
  }
  expect(isFinished).toBe(true);
  expect(commits.map(({ estimates }) => estimates)).toEqual([1, 1, 0]);
});
