import { seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { newVolChangeTest, testVolChange } from './vol-change.ts';

function changesIn(sizes) {
  const test = newVolChangeTest();
  return sizes.flatMap((size, step) => {
    const change = testVolChange(test, size);
    return change ? [{ step, ...change }] : [];
  });
}
const level = (length, size) => Array(length).fill(size);

it('dates and sizes a step in either direction, once', () => {
  const [up, down, ...rest] = changesIn([...level(300, 1), ...level(300, 3), ...level(300, 0.6)]);
  expect(up).toMatchObject({ step: 300 + up.steps - 1, ratio: expect.closeTo(3, 0) });
  expect(down).toMatchObject({ step: 600 + down.steps - 1, ratio: expect.closeTo(0.2, 1) });
  expect(rest).toEqual([]);
});

it('takes no lone move for a change, however large, and is none the less alert after it', () => {
  const { normal } = seededRandom(1);
  const [change, ...rest] = changesIn([
    ...level(300, 1),
    1e6,
    ...level(50, 1),
    ...level(30, 2).map((size) => size + 0.1 * normal()),
  ]);
  expect(change.step).toBeGreaterThan(351);
  expect(change.step).toBeLessThan(351 + 12);
  expect(rest).toEqual([]);
});
