import { parseOptions } from '@driftline/schema';
import { sampleEstimate } from '@driftline/samples';
import { hostileSymbol } from '@driftline/testing/serving';
import { describe, expect, it, onTestFinished } from 'vitest';
import * as z from 'zod';
import { serveEstimates } from './estimate-server.ts';
import { httpOptions } from './options.ts';

async function serve(estimates, serving) {
  const server = await serveEstimates(parseOptions(httpOptions, { port: 0 }), serving);
  onTestFinished(server.close);
  server.publish(estimates);
  const get = (path, init) => fetch(server.url + path, init);
  return { ...server, get, json: async (path) => (await get(path)).json() };
}

async function backlogOf(response) {
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    if ((text += chunk).endsWith(': caught up\n\n')) break;
  }
  return text;
}

describe('the estimate server', () => {
  it("gives each symbol's latest estimate", async () => {
    const [b, a1, a2] = [sampleEstimate('B', 1), sampleEstimate('A', 1), sampleEstimate('A', 2)];
    const { json } = await serve([b, a1, a2]);
    expect(await json('/v1/estimates')).toEqual([b, a2]);
    expect(await json('/v1/estimates?symbol=A')).toEqual([a2]);
    expect(await json('/v1/estimates/A')).toEqual(a2);
  });

  it("gives CSV the forecast's own horizons on every page, though the first estimate has none", async () => {
    const last = sampleEstimate('A', 2);
    const horizons = [{ ...last.forecast.horizons[0], steps: 63 }];
    const { get } = await serve([
      { ...sampleEstimate('A', 1), forecast: null },
      { ...last, forecast: { ...last.forecast, horizons } },
    ]);
    const lines = async (query) =>
      (await (await get(`/v1/estimates/A/history?format=csv${query}`)).text()).split('\n');
    const [header, first, second] = await lines('');
    expect(second.split(',')[header.split(',').indexOf('forecast.63.sd')]).toBe(`${horizons[0].sd}`);
    expect(await lines('&limit=1')).toEqual([header, first, '']);
  });

  it.each([
    ['/v1/estimates/B', 404, 'no estimate for "B"'],
    ['/v1/estimates?symbol=B', 404, 'no estimate for "B"'],
    ['/v1/stream?symbol=A&symbol=B', 404, 'no estimate for "B"'],
    ['/v2/estimates', 404, 'there is no GET "/v2/estimates"'],
    ['/v1/stream?from=yesterday', 400, 'from: Invalid option'],
    ['/v1/stream?symbols=A', 400, 'unknown parameter "symbols"; this path takes symbol and from'],
    ['/v1/estimates/A?limit=1', 400, 'unknown parameter "limit"'],
    ['/v1/estimates/%E0', 400, 'not a valid url'],
    ['/v1/stream', 400, 'last-event-id: expected the id', { 'last-event-id': '7' }],
  ])('answers %s with %i and a reason', async (path, status, reason, headers) => {
    const { get } = await serve([sampleEstimate('A', 1)]);
    const response = await get(path, { headers });
    expect(response.status).toBe(status);
    expect((await response.json()).reason).toContain(reason);
  });

  it('serves the symbols that it has found in a topic, and does not call the rest unknown', async () => {
    const { get } = await serve([sampleEstimate('A', 1)], { topic: 'estimates', phase: () => 'reading' });
    for (const path of ['/v1/estimates', '/v1/estimates/A', '/v1/symbols']) {
      const { status, headers } = await get(path);
      expect([status, headers.get('driftline-incomplete')]).toEqual([200, 'true']);
    }
    for (const path of ['/v1/estimates/B', '/v1/stream', '/readyz'])
      expect((await get(path)).status).toBe(503);
  });

  it.each([hostileSymbol, '利'.repeat(256), '__proto__'])(
    'keeps an odd symbol as text (%#)',
    async (symbol) => {
      const estimate = sampleEstimate(symbol, 1);
      const { get, json } = await serve([estimate]);
      expect(await json(`/v1/estimates/${encodeURIComponent(symbol)}`)).toEqual(estimate);

      const stream = await backlogOf(await get(`/v1/stream?${new URLSearchParams({ symbol })}`));
      const data = stream.split('\n').filter((line) => line.startsWith('data: '));
      expect(data.map((line) => JSON.parse(line.slice(6)))).toEqual([estimate]);
      const metrics = await (await get('/metrics')).text();
      expect(metrics).toContain('\ndriftline_symbols 1\n');
      const refusal = await (await get(`/v1/estimates/x${encodeURIComponent(symbol.slice(1))}`)).text();
      for (const text of [stream, metrics, refusal])
        expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Zl}\p{Bidi_Control}]/u);
    },
  );

  it('tells staleness by the wall clock for a topic, and by the newest estimate otherwise', async () => {
    const days = (symbol, last) => Array.from({ length: last }, (_, day) => sampleEstimate(symbol, day + 1));
    const estimates = [...days('A', 10), ...days('B', 8), ...days('C', 2)];
    const replayed = await (await serve(estimates)).json('/v1/symbols');
    expect(replayed.map(({ age, stale }) => [age / 86_400, stale])).toEqual([
      [0, false],
      [2, false],
      [8, true],
    ]);
    const live = await serve(estimates, { topic: 'estimates' });
    expect(await (await live.get('/metrics')).text()).toContain('\ndriftline_stale_symbols 3\n');
  });

  it.each([
    ['one step of a minute', { observations: 1, stepsPerYear: 525_600 }, 0],
    ['one estimate of those made every hour', { observations: 500 }, 3_600_000],
  ])('does not call a feed stale 30 seconds after %s', async (_, window, period) => {
    const [estimate, time] = [sampleEstimate('A', 1), new Date(Date.now() - 30_000).toISOString()];
    const first = { ...estimate, time, window: { ...estimate.window, from: time, ...window } };
    const { json } = await serve([first], { isFeed: true, periodOf: () => period });
    expect(await json('/v1/symbols')).toMatchObject([{ status: 'current' }]);
  });

  it("lists no alert of an earlier run's estimate that has been replaced", async () => {
    const corrected = sampleEstimate('A', 1);
    const alerts = [{ kind: 'extreme-move', time: corrected.time, message: '' }];
    const { json, store, publish } = await serve([{ ...corrected, alerts }]);
    expect(await json('/v1/symbols')).toMatchObject([{ alerts }]);
    store.follow();
    publish([{ ...corrected, alerts: [] }]);
    expect(await json('/v1/symbols')).toMatchObject([{ alerts: [] }]);
  });

  it('does what its OpenAPI description says', async () => {
    const { get, json } = await serve([sampleEstimate('A', 1)], {
      optionsOf: ({ config }) => ({ config, version: '1.0.0', options: { window: 500 } }),
    });
    const { paths, components } = await json('/v1/openapi.json');
    for (const [path, { get: operation }] of Object.entries(paths)) {
      const response = await get(
        path.replace('{symbol}', 'A').replace('{config}', sampleEstimate('A', 1).config),
      );
      const [[mediaType, { schema }]] = Object.entries(operation.responses[200].content);
      expect([path, response.status, response.headers.get('content-type').split(';')[0]]).toEqual([
        path,
        200,
        mediaType,
      ]);
      if (mediaType !== 'application/json') continue;
      const resolve = (_key, value) =>
        value?.$ref ? components.schemas[value.$ref.split('/').pop()] : value;
      z.fromJSONSchema(JSON.parse(JSON.stringify(schema), resolve)).parse(await response.json());
    }
  });
});
