import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ndjson } from '@driftline/broker/market';
import { parseLines, runCommand, scratchFolder } from '@driftline/testing/command';
import { expect, it } from 'vitest';

/** Ticks that jump for good on the last step of history, and once in the feed. */
function ticks(spacing) {
  return Array.from({ length: 320 }, (_, step) => ({
    symbol: 'A',
    time: Date.UTC(2020, 0, 1) + step * spacing,
    rate: 4 + 0.02 * Math.sin(step * step) + (step >= 99 ? 1 : 0) + (step >= 280 ? -3 : 0),
  }));
}

it.each([
  ['daily', 'step', 864e5],
  ['daily', '1mo', 864e5],
  ['intraday', 'step', 60_000],
])("announces the feed's alerts and not history's: %s, every %s", async (_, every, spacing) => {
  const all = ticks(spacing);
  const text = (some) => ndjson(some.map((tick) => JSON.stringify(tick)));
  const history = join(scratchFolder(), 'history.ndjson');
  writeFileSync(history, text(all.slice(0, 100)));
  const alerts = async (args, input) => {
    const { stdout } = await runCommand([...args, '--every', every, '--only', 'alerts'], { input });
    return parseLines(stdout).flatMap((estimate) => estimate.alerts);
  };
  const replayed = await alerts(['replay', '-'], text(all));
  const news = replayed.filter(({ time }) => Date.parse(time) > all[99].time);
  expect(news.length).toBeGreaterThan(0);
  expect(news.length).toBeLessThan(replayed.length);
  expect(await alerts(['ingest', '--feed', '-', '--history', history], text(all.slice(100)))).toEqual(news);
});
