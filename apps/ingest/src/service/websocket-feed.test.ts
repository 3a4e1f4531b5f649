import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseOptions } from '@driftline/schema';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { Running } from '@driftline/testing/running';
import { market, ndjson } from '@driftline/broker/market';
import { parseLines, runCommand, scratchFolder, startCommand } from '@driftline/testing/command';
import { messageReader } from './feed-message.ts';
import { feedOptions } from './feed-options.ts';
import { paced } from './pace.ts';
import { readWebSocket } from './websocket-feed.ts';

async function serve(onConnection, options = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, ...options });
  let connections = 0;
  server.on('connection', (socket) => onConnection(socket, connections++));
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return `ws://127.0.0.1:${server.address().port}`;
}

function open(url, hooks = {}) {
  const signal = new AbortController().signal;
  const feed = readWebSocket(url, parseOptions(feedOptions, {}), { signal, onTrouble: () => {}, ...hooks });
  onTestFinished(() => feed.return());
  return feed;
}

const tick = JSON.stringify({ symbol: 'A', time: 1e12, rate: 1 });

/** Matches the same fits: each parameter to 0.02 standard errors, other numbers to 0.1%, and the rest exactly. */
function near(expected, tolerance = 1e-3 * Math.abs(expected)) {
  if (typeof expected === 'number')
    return expect.toSatisfy((own) => typeof own === 'number' && Math.abs(own - expected) <= tolerance);
  if (typeof expected !== 'object' || expected === null) return expected;
  const entries = Object.entries(expected);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, key === 'value' ? near(value, 0.02 * expected.se) : near(value)]),
  );
}

test("ingest --feed, warmed by history and through reconnections, gives replay's estimates", async () => {
  const next = market({ symbols: ['A'], spacing: 864e5 });
  const [history, ...sessions] = [next(30), next(3), next(3), next(3)];
  const file = join(scratchFolder(), 'history.ndjson');
  writeFileSync(file, ndjson(history));
  const subscriptions = [];
  const url = await serve((socket, index) =>
    socket.once('message', (message) => {
      subscriptions.push(String(message));
      const data = sessions[index]
        .map(JSON.parse)
        .map(({ symbol, time, rate }) => ({ s: symbol, t: time / 1000, q: { mid: String(rate) } }));
      socket.send('{"subscribed":true}');
      socket.send(JSON.stringify({ data }), () =>
        [() => socket.close(), () => socket.terminate()][index]?.(),
      );
    }),
  );

  const unit = ['--unit', 'percent'];
  const map = ['--map', 'ticks=data,symbol=s,time=t,rate=q.mid', '--time-unit', 's'];
  const running = new Running(
    startCommand([
      'ingest',
      '--feed',
      `${url}/?key=secret`,
      '--subscribe',
      '{"a":1,"b":2}',
      ...map,
      ...unit,
      '--history',
      file,
    ]),
  );
  let printed = '';
  running.child.stdout.on('data', (chunk) => (printed += chunk));
  await expect.poll(() => printed.split('\n').length, { timeout: 60_000 }).toBe(11);
  expect(await running.stop()).toBe(0);

  const { stdout } = await runCommand(['replay', '-', '--every', 'step', ...unit], {
    input: ndjson([...history, ...sessions.flat()]),
  });
  // History makes no estimates, so the models' iterative fits start from elsewhere.
  const expected = parseLines(stdout).slice(-11, -1);
  expect(expected.at(-1).models.ckls.decimal.gamma).not.toBeNull();
  expect(parseLines(printed)).toEqual(expected.map((each) => ({ ...each, models: near(each.models) })));
  expect(subscriptions).toEqual(Array(3).fill('{"a":1,"b":2}'));
  expect(running.log).toContain('42 ticks read, 39 used, 3 rejected');
  expect(running.log.join()).not.toContain('secret');
});

test('ingest --feed - gives all that replay gives', async () => {
  const input = ndjson(market({ symbols: ['A', 'B'], spacing: 30_000 })(50));
  const [live, replayed] = await Promise.all([
    runCommand(['ingest', '--feed', '-'], { input }),
    runCommand(['replay', '-', '--every', 'step'], { input }),
  ]);
  expect(live.stdout).toContain('"final":true');
  expect(live.stdout === replayed.stdout).toBe(true);
});

test('a refused handshake is not retried', async () => {
  const url = await serve(() => {}, { verifyClient: () => false });
  await expect(open(url).next()).rejects.toThrow('HTTP 401');
});

test('a feed that stops answering is connected anew', async () => {
  const causes = [];
  const url = await serve((socket, index) => index > 0 && socket.send(tick), { autoPong: false });
  const { value } = await open(url, { silence: 1000, onTrouble: (cause) => causes.push(cause) }).next();
  expect(value.ticks).toHaveLength(1);
  expect(causes).toEqual(['it stopped answering', undefined]);
});

test('a huge message is counted, and the feed goes on', async () => {
  const feed = open(await serve((socket, index) => socket.send(index === 0 ? 'x'.repeat(2e6) : tick)));
  expect((await feed.next()).value.rejects).toMatchObject([{ reason: 'too-large' }]);
  expect((await feed.next()).value.ticks).toHaveLength(1);
});

test('a slow reader holds the server back, and loses nothing', async () => {
  const padded = tick.padEnd(100_000);
  const feed = open(await serve((socket) => Array.from({ length: 300 }, () => socket.send(padded))));
  const sizes = [(await feed.next()).value.ticks.length];
  await sleep(1000);
  for (let total = sizes[0]; total < 300; total += sizes.at(-1))
    sizes.push((await feed.next()).value.ticks.length);
  expect(Math.max(...sizes)).toBeLessThan(20);
});

test.each([
  ['s', '1709303400.251'],
  ['ms', 1709303400251],
  ['us', 1709303400251900],
  ['ns', '1709303400251000000'],
])('epoch times in %s', (timeUnit, time) => {
  const read = messageReader(parseOptions(feedOptions, { timeUnit }));
  expect(read(JSON.stringify({ symbol: 'A', time, bid: '1', ask: 2 })).ticks).toMatchObject([
    { time: 1709303400251, rate: 1.5 },
  ]);
});

test('pacing lets no tick through early, and all in order', async () => {
  const ticks = [0, 0, 6000, 3000, 12_000].map((time) => ({ time }));
  const start = performance.now();
  const seen = [];
  for await (const batch of paced([{ ticks, rejects: [] }], 60)) {
    for (const { time } of batch.ticks) expect(performance.now() - start).toBeGreaterThan(time / 60 - 2);
    seen.push(...batch.ticks);
  }
  expect(seen).toEqual(ticks);
});
