import { drive, estimate, PipelineState, resolvePipeline } from '@driftline/pipeline';
import { estimateSchema } from '@driftline/rates/record';
import { startCommand } from '@driftline/testing/command';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';
import { DemoMarket, HISTORY_DAYS } from '../simulation/demo-market.ts';

async function firstLines(stream, count) {
  const lines = [];
  for await (const line of createInterface({ input: stream })) if (lines.push(line) === count) break;
  return lines;
}

it('rolls on, with data on standard output and the truth beside it on standard error', async () => {
  const demo = startCommand(['demo', '--port', '0', '--only', 'vol']);
  onTestFinished(() => demo.kill());
  const [data, view] = await Promise.all([firstLines(demo.stdout, 16), firstLines(demo.stderr, 21)]);
  const estimates = data.map((line) => estimateSchema.parse(JSON.parse(line)));
  const [first, second] = estimates.filter(({ symbol }) => symbol === 'FLAT');
  expect(second.sequence).toBe(first.sequence + 1);
  expect(estimates.map(({ symbol }) => symbol)).toContain('CURVE');
  expect(Math.abs(first.vol.value - 1)).toBeLessThan(4 / Math.sqrt(2 * HISTORY_DAYS));
  expect(view.join('\n')).toMatch(/Dashboard: http:\/\/127\.0\.0\.1:\d+[^]*true vol[^]*FLAT.*│ 100 /);
});

it.each([1, 2, 3, 4, 5])(
  'shows reversion and alerts to a vol shock within 15 seconds, under seed %i',
  async (seed) => {
    const market = new DemoMarket(seed);
    const config = resolvePipeline({ only: ['drift', 'alerts'], window: 1440, baskets: market.baskets });
    const history = market.advance(HISTORY_DAYS);
    const feed = [history, market.advance(15 * 5)].map((ticks) => ({ ticks, rejects: [] }));
    const last = {};
    await drive(feed, estimate(new PipelineState(config)), ({ estimates }) => {
      for (const each of estimates) last[each.symbol] = each;
    });
    // Each is found about 19 times in 20, and the curve's four stand or fall together.
    const found = Object.keys(market.truth).filter((name) => last[name].drift.meanReverting);
    expect(found.length).toBeGreaterThan(2);
    for (const name of found) expect(last[name].drift.beta.value / market.truth[name].beta).toBeLessThan(3);
    const shown = last.CURVE.alerts.filter(({ time }) => Date.parse(time) > history.at(-1).time);
    expect(shown.map(({ kind }) => kind)).toContain('vol-up');
  },
);
