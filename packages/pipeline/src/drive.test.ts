import { setImmediate } from 'node:timers/promises';
import { delay, map, take } from 'rxjs';
import { expect, it } from 'vitest';
import { drive } from './drive.ts';

function endless(log) {
  return (function* () {
    try {
      for (let time = 0; ; time++) {
        log.push('pull');
        yield { ticks: [{ symbol: 'X', time, rate: 1 }], rejects: [] };
      }
    } finally {
      log.push('closed');
    }
  })();
}

it('pulls only when the sink has caught up, and closes the source when the pipe completes', async () => {
  const log = [];
  await drive(endless(log), take(2), async () => {
    await setImmediate();
    log.push('sunk');
  });
  expect(log).toEqual(['pull', 'sunk', 'pull', 'sunk', 'closed']);
});

it('stops the source when the sink or an operator fails', async () => {
  const fail = () => {
    throw new Error('disk full');
  };
  for (const [operator, sink] of [
    [map(fail), () => undefined],
    [map((batch) => batch), fail],
  ]) {
    const log = [];
    await expect(drive(endless(log), operator, sink)).rejects.toThrow('disk full');
    expect(log).toEqual(['pull', 'closed']);
  }
});

it('slices a large batch, and waits for an asynchronous operator', async () => {
  const ticks = Array.from({ length: 2000 }, (_, time) => ({ symbol: 'X', time, rate: 1 }));
  const seen = [];
  await drive([{ ticks, rejects: [{ reason: 'late' }] }], delay(1), (batch) => void seen.push(batch));
  expect(seen.length).toBeGreaterThan(1);
  expect(seen.flatMap((batch) => batch.ticks)).toEqual(ticks);
  expect(seen.flatMap((batch) => batch.rejects)).toHaveLength(1);
});
