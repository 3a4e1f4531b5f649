import { sampleEstimate } from '@driftline/samples';
import { parseOptions } from '@driftline/schema';
import { hostileSymbol } from '@driftline/testing/serving';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ServiceMetrics } from '../service/metrics.ts';
import { serveEstimates } from './estimate-server.ts';
import { httpOptions } from './options.ts';

const raising = (symbol, ...kinds) => {
  const estimate = sampleEstimate(symbol, 1);
  return { ...estimate, alerts: kinds.map((kind) => ({ kind, time: estimate.time, message: '' })) };
};
const labelled = (text) => text.split('\n').filter((line) => /^driftline.*(symbol=|left_out)/.test(line));

async function serve(options, serving) {
  const server = await serveEstimates(parseOptions(httpOptions, { port: 0, ...options }), serving);
  onTestFinished(server.close);
  return {
    ...server,
    scrape: async (init) => labelled(await (await fetch(`${server.url}/metrics`, init)).text()),
  };
}

describe("symbols' metrics", () => {
  it('give the rate, both vols and every kind of alert, for as many symbols as are allowed', async () => {
    const { publish, scrape } = await serve({ metricsSymbols: 1 });
    const estimate = raising('A', 'vol-up', 'later-kind');
    publish([estimate, raising('B'), estimate, raising('B'), raising('C')]);
    const lines = await scrape();
    expect(lines).toEqual(
      expect.arrayContaining([
        `driftline_rate{symbol="A"} ${estimate.level.last}`,
        `driftline_forecast_vol{symbol="A"} ${estimate.forecast.vol.value}`,
        `driftline_window_vol{symbol="A"} ${estimate.vol.value}`,
        'driftline_alerts_total{symbol="A",kind="vol-up"} 2',
        'driftline_alerts_total{symbol="A",kind="vol-down"} 0',
        'driftline_alerts_total{symbol="A",kind="other"} 2',
        'driftline_symbols_left_out 2',
      ]),
    );
    expect(lines.join()).not.toMatch(/"[BC]"/);

    publish([{ ...estimate, forecast: undefined, alerts: undefined, vol: null }]);
    expect((await scrape()).join()).not.toContain('_vol{');
  });

  it('show nothing old while the server catches up', async () => {
    let old = true;
    const { publish, scrape } = await serve({}, { phase: () => (old ? 'reading' : 'live') });
    publish([raising('A', 'vol-up')]);
    expect((await scrape()).filter((line) => !line.endsWith(' 0'))).toEqual([]);
    old = false;
    expect((await scrape()).join()).toMatch(/driftline_rate.*"vol-up"} 0/);
  });

  it('need the token, and keep a symbol as text', async () => {
    const token = 'a-token-for-this-test';
    vi.stubEnv('DRIFTLINE_TOKEN', token);
    onTestFinished(() => vi.unstubAllEnvs());
    const { url, publish, scrape } = await serve();
    publish([hostileSymbol, '\ud800', '\ud801'].map((symbol) => raising(symbol)));
    expect((await fetch(`${url}/metrics`)).status).toBe(401);
    const lines = await scrape({ headers: { authorization: `Bearer ${token}` } });
    const rates = lines.filter((line) => line.startsWith('driftline_rate'));
    expect(rates).toHaveLength(2);
    for (const line of rates)
      expect(line).toMatch(/^driftline_rate\{symbol="(?:[^"\\\p{Cc}]|\\["\\])+"\} [\d.]+$/u);
  });

  it('go with their partition, and leave room for others', async () => {
    const metrics = new ServiceMetrics({ staleAfter: 1000, metricsSymbols: 1 });
    const commit = (partition, symbol) =>
      metrics.committed({ partition, ticks: 1, estimates: [raising(symbol)], rejects: [], seconds: 0 });
    const scrape = async () => labelled(await metrics.registry.metrics()).join();
    metrics.loaded(0, () => ['A']);
    metrics.loaded(1, () => ['B']);
    commit(0, 'A');
    expect(await scrape()).toMatch(/rate\{symbol="A".*left_out 1/);
    metrics.dropped(0);
    commit(0, 'A');
    commit(1, 'B');
    expect(await scrape()).toMatch(/rate\{symbol="B".*left_out 0/);
    expect(await scrape()).not.toContain('"A"');
  });

  it.each([
    ['retired', { estimates: [raising('A'), { ...raising('A'), final: true }] }],
    ['refused', { rejects: [{ reason: 'too-many-symbols' }] }],
  ])('forget a symbol that was %s', async (_, commit) => {
    const metrics = new ServiceMetrics({ staleAfter: 1000, metricsSymbols: 2 });
    metrics.loaded(0, () => ['B']);
    metrics.read(0, [{ symbol: 'A' }, { symbol: 'B' }]);
    metrics.committed({ partition: 0, ticks: 2, estimates: [], rejects: [], seconds: 0, ...commit });
    const text = await metrics.registry.metrics();
    expect(text).toContain('\ndriftline_symbols 1\n');
    expect(text).not.toContain('"A"');
  });
});
