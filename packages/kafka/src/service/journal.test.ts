import { expect, test } from 'vitest';
import { Journal } from './journal.ts';

/** How many commits, each of one tick and its estimate, are logged between two checkpoints of so many symbols. */
function commitsLogged(symbols) {
  const parts = Array.from({ length: symbols }, (_, index) => ({
    symbol: `R${index}`,
    part: 'all',
    value: null,
  }));
  const journal = new Journal({ changes: () => parts }, 'ticks');
  expect(journal.save().parts).toBe(parts);
  for (let position = 0; ; position++) {
    const tick = { symbol: 'R0', time: position, rate: 4, origin: { source: 'ticks/0', position } };
    journal.add([tick], [{ symbol: 'R0' }]);
    if (journal.save().parts.length > 0) return position;
  }
}

test('a checkpoint comes after three estimates a symbol, and no sooner for a few symbols than for fifty', () => {
  expect([1, 50, 400].map(commitsLogged)).toEqual([150, 150, 1200]);
});
