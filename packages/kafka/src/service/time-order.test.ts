import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inTimeOrder } from './time-order.ts';

const item = (source, time, symbol = 'A') => ({ source, tick: { symbol, time } });
const timesOf = (items) => items.map(({ tick }) => tick.time);

test("a feed that is dealt out over sources and read source by source comes back in each symbol's order", () => {
  const deals = fc.array(fc.tuple(fc.nat(3), fc.constantFrom('A', 'B', 'C')));
  const property = fc.property(deals, (dealt) => {
    const feed = dealt.map(([source, symbol], time) => item(source, time, symbol));
    const ordered = inTimeOrder(feed.toSorted((a, b) => a.source - b.source));
    for (const name of ['A', 'B', 'C']) {
      const own = (items) => items.filter(({ tick }) => tick.symbol === name);
      expect(own(ordered)).toEqual(own(feed));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a late tick and a wrong clock keep their places, and hold no other tick up', () => {
  const first = [1, 3, 900, 901, 5, 7, 0, 9, 11].map((time) => item(0, time));
  const second = [2, 4, 6, 8, 10].map((time) => item(1, time));
  expect(timesOf(inTimeOrder([...second, ...first]))).toEqual([
    1, 2, 3, 900, 901, 4, 5, 6, 7, 0, 8, 9, 10, 11,
  ]);
});
