// History, the run's record and staleness, through the built command and the client.
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  estimatesOverHttp,
  fetchConfig,
  fetchEstimate,
  fetchRun,
  fetchThinnedHistory,
  historyOverHttp,
} from '@driftline/client';
import {
  command,
  parseLines,
  root,
  runCommand,
  scratchFolder,
  startCommand,
} from '@driftline/testing/command';
import { Running } from '@driftline/testing/running';
import { startServing } from '@driftline/testing/serving';
import { lastValueFrom, toArray } from 'rxjs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

const folder = scratchFolder();
const rows = readFileSync(join(root, 'data/us-treasury-3m.csv'), 'utf8').split('\n');
const saved = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
const json = async ({ url }, path) => (await fetch(url + path)).json();
const patiently = { timeout: 30_000 };

describe('a replay that is served from a store which it has filled before', () => {
  const file = saved('rates.csv', [...rows.slice(0, 1201), '1999-01-04,oops'].join('\n'));
  const args = [
    'replay',
    file,
    '--every',
    '1d',
    '--only',
    'vol,alerts',
    '--store',
    join(folder, 'history.db'),
  ];
  let server, replayed, standing;

  beforeAll(async () => {
    replayed = parseLines((await runCommand(args)).stdout);
    standing = replayed.toSpliced(-2, 1); // the final record repeats the last date
    server = await startServing([...args, '--port', '0']);
  });
  afterAll(() => server.stop());

  it("answers asOf with that date's record from replay", async () => {
    for (const estimate of [...standing.filter((_, index) => index % 20 === 0), standing.at(-1)])
      expect(await fetchEstimate(server, 'UST3M', { asOf: estimate.time.slice(0, 10) })).toEqual(estimate);
    const timeAt = async (asOf) => (await json(server, `/v1/estimates/UST3M?asOf=${asOf}`)).time.slice(0, 10);
    expect(await timeAt('1991-03-03')).toBe('1991-03-01');
    expect(await timeAt('1991-03-05T00:30:00+01:00')).toBe('1991-03-04');
    await expect(fetchEstimate(server, 'UST3M', { asOf: '1980-01-01' })).rejects.toThrow(
      `its first is of ${replayed[0].time}`,
    );
  });

  it('gives its history once, over pages, and as the CSV of replay', async () => {
    const history = (range) => lastValueFrom(historyOverHttp(server, 'UST3M', range).pipe(toArray()));
    expect(await json(server, '/v1/estimates/UST3M/history')).toHaveLength(1000);
    expect(await history()).toEqual(standing);
    const march = await history({ from: '1991-03-01', to: new Date('1991-03-05') });
    expect(march.map(({ time }) => time.slice(8, 10))).toEqual(['01', '04', '05']);

    const { stdout } = await runCommand([...args.slice(0, -2), '--format', 'csv']);
    const table = await (await fetch(`${server.url}/v1/estimates/UST3M/history?format=csv`)).text();
    expect(table.split('\n')).toEqual(stdout.split('\n').toSpliced(-3, 1));
    const none = await fetch(`${server.url}/v1/estimates/UST3M/history?format=csv&to=1980-01-01`);
    expect(await none.text()).toBe(`${table.split('\n')[0]}\n`);
  });

  it('thins it for a chart, says so, and leaves out no alert', async () => {
    const thinned = await fetchThinnedHistory(server, 'UST3M', {
      points: 3,
      fields: ['level.last', 'forecast.vol'],
    });
    const picked = [0, Math.round((standing.length - 1) / 2), -1].map((rank) => standing.at(rank));
    expect(thinned).toEqual({
      total: standing.length,
      thinned: true,
      droppedTo: null,
      estimates: picked.map(({ time, sequence, level }) => ({
        time,
        sequence,
        level: { last: level.last },
        forecast: null,
      })),
      alerts: replayed.flatMap(({ alerts }) => alerts),
    });
    expect(thinned.alerts.length).toBeGreaterThan(3);
  });

  it.each([
    ['?asOf=2023-02-30', 'asOf: expected a date'],
    ['/history?from=1992-01-01&to=1991-01-01', 'from is after to'],
    ['/history?limit=0', 'limit: '],
    ['/thinned?fields=volume', 'fields: expected fields of an estimate'],
    ['/thinned?fields=forecast.volume', 'fields: expected fields of an estimate'],
  ])('refuses %s', async (query, reason) => {
    expect(await json(server, `/v1/estimates/UST3M${query}`)).toEqual({
      error: 'Bad Request',
      reason: expect.stringContaining(reason),
    });
  });

  it('says what it read, and that it is finished', async () => {
    expect(await fetchRun(server)).toMatchObject({
      version: JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version,
      state: 'finished',
      sources: [{ kind: 'file', name: 'rates.csv' }],
      options: { every: '1d', only: ['vol,alerts'] },
      dates: { from: '1990-01-02T00:00:00.000Z', to: replayed.at(-1).time },
      rows: { rejected: 1, reasons: { 'bad-rate': 1 } },
    });
    expect(await json(server, '/v1/symbols')).toMatchObject([{ status: 'finished' }]);
  });

  it('gives options that make the same config again', async () => {
    const [{ config }] = replayed;
    const again = saved('again.json', JSON.stringify((await fetchConfig(server, config)).options));
    expect(parseLines((await runCommand(['replay', file, '--config', again])).stdout)[0].config).toBe(config);
  });

  it('keeps a second process out of the store', async () => {
    expect(await runCommand(args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('another process'),
    });
  });
});

it.each([
  [['replay', 'rates.csv', '--store', 'kept.db', '--report', './kept.db'], 'would overwrite the store'],
  [['ingest', '--feed', '-', '--store', 'kept.db', '--rejects', 'kept.db'], 'would overwrite the store'],
  [['ingest', '--feed', '-', '--history', 'ws://127.0.0.1?key=secret'], '--history takes files'],
])('refuses %j', async (args, cause) => {
  const inFolder = args.map((each) => (/\.(db|csv)$/.test(each) ? `${folder}/${each}` : each));
  expect(await runCommand(inFolder)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

it('gives a subscriber the new figures after a restart on a corrected file', async () => {
  const replayOf = (rate, port) => {
    const file = saved(
      'corrected.csv',
      [...rows.slice(0, 4), `1990-01-05,${rate}`, ...rows.slice(5, 9)].join('\n'),
    );
    return startServing(['replay', file, '--port', port]);
  };
  const first = await replayOf(8.79, '0');
  const seen = [];
  const subscription = estimatesOverHttp({
    url: first.url,
    onGap: ({ reason }) => seen.push(reason),
  }).subscribe(({ level }) => seen.push(level.max));
  onTestFinished(() => subscription.unsubscribe());
  await expect.poll(() => seen, patiently).toEqual([8.79]);
  await first.stop();
  const second = await replayOf(7.99, new URL(first.url).port);
  onTestFinished(() => second.stop());
  await expect.poll(() => seen, patiently).toEqual([8.79, 'restarted', 7.99]);
});

it('calls a feed that has stopped stalled, until it goes on', async () => {
  const server = await startServing([
    'ingest',
    '--feed',
    '-',
    '--step',
    '100ms',
    '--only',
    'vol',
    '--port',
    '0',
  ]);
  onTestFinished(() => server.stop('SIGKILL'));
  const state = async () => [
    (await fetch(`${server.url}/readyz`)).status,
    (await fetchRun(server)).state,
    (await json(server, '/v1/symbols'))[0]?.status,
  ];
  /** Ticks a tenth of a second apart, up to now. */
  let next = 100 * Math.floor(Date.now() / 100) - 5000;
  function feed() {
    for (; next < Date.now(); next += 100)
      server.process.stdin.write(
        `${JSON.stringify({ symbol: 'A', time: next, rate: 5 + Math.sin(next) / 100 })}\n`,
      );
    return state();
  }
  await expect.poll(feed, patiently).toEqual([200, 'live', 'current']);
  await expect.poll(state, patiently).toEqual([503, 'stalled', 'stale']);
  await expect.poll(feed, patiently).toEqual([200, 'live', 'current']);
});

describe('a store that runs out of room', () => {
  /** Each day takes about 4.5 kB. */
  function replayOf(days, ...more) {
    const file = saved(`${days}.csv`, rows.slice(0, 1 + days).join('\n'));
    return ['replay', file, '--every', '1d', '--only', 'curve', ...more];
  }
  /** No file may grow past 500 kB, which SQLite meets as it does a full disk. */
  const cramped = (args) => ['-c', 'ulimit -f 500; exec "$@"', '-', process.execPath, command, ...args];

  async function expectDropped(running, cause) {
    onTestFinished(() => running.stop());
    running.child.stdout.resume();
    const url = await running.said(/http:\/\/[\w.]+:\d+/);
    expect(running.log.join()).toContain(cause);
    expect((await fetchEstimate({ url }, 'UST3M')).final).toBe(true);
    await expect(fetchEstimate({ url }, 'UST3M', { asOf: '1990-03-01' })).rejects.toMatchObject({
      status: 410,
    });
    const { store } = await fetchRun({ url });
    const { total, droppedTo } = await fetchThinnedHistory({ url }, 'UST3M');
    const { headers } = await fetch(`${url}/v1/estimates/UST3M/history?limit=1`);
    expect([store.dropped > 0, total > 20, headers.get('driftline-dropped-to')]).toEqual([
      true,
      true,
      droppedTo,
    ]);
  }

  it('says what its size has cost', () =>
    expectDropped(new Running(startCommand(replayOf(280, '--port', '0', '--store-size', '1MB'))), 'is full'));

  it('gives way to a full disk if it is temporary', () =>
    expectDropped(new Running(spawn('bash', cramped(replayOf(550, '--port', '0')))), 'filled its disk'));

  it('stops at a full disk if it is to last, and opens again', async () => {
    const store = ['--store', join(folder, 'cramped.db')];
    const { status, stderr } = spawnSync('bash', cramped(replayOf(150, ...store)), {
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining('cramped.db": its disk is full')]);
    expect((await runCommand(replayOf(30, ...store))).status).toBe(0);
  });
});

it('fills its store to the end though the reader of its output leaves', async () => {
  const [file, store] = [saved('left.csv', rows.slice(0, 201).join('\n')), join(folder, 'left.db')];
  const running = new Running(
    startCommand(['replay', file, '--every', '1d', '--only', 'vol', '--store', store]),
  );
  running.child.stdout.destroy();
  expect(await running.exited).toBe(0);
  expect(readFileSync(store, 'latin1')).toContain('"final":true');
});

it('loads no database for a replay that neither serves nor stores', async () => {
  const loaded = async (...more) =>
    (
      await runCommand(['replay', saved('few.csv', rows.slice(0, 9).join('\n')), ...more], {
        env: { NODE_DEBUG: 'module' },
      })
    ).stderr.includes('libsql');
  expect([await loaded(), await loaded('--store', join(folder, 'few.db'))]).toEqual([false, true]);
});
