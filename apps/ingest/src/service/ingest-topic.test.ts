import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { hasJava } from '@driftline/broker/java';
import { hasKcat, kcat, readWithKcat } from '@driftline/broker/kcat';
import { freePort } from '@driftline/broker/local-broker';
import { logSizes } from '@driftline/broker/log-sizes';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { reportSkip, testBroker } from '@driftline/broker/test-broker';
import { createTopic, eventually, plainClient, produce, withAdmin } from '@driftline/broker/topics';
import { root, scratchFolder } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';

const broker = await testBroker('the tests of publish, ingest and tail');
afterAll(() => broker?.stop());
const brokers = broker?.brokers;
const withKcat = hasKcat();
if (!withKcat) reportSkip('the tests against another client', 'kcat');

const daily = (...symbols) => market({ symbols, spacing: 864e5 });
const asRecords = (ticks, partition = 0) =>
  ticks.map((value) => ({ key: JSON.parse(value).symbol, value, partition }));

async function withTopic(partitions = 1) {
  const deployment = new Deployment(brokers, partitions);
  await createTopic(brokers, deployment.ticksTopic, partitions);
  return deployment;
}

async function expectReplayOf(deployment, ticks, options = []) {
  const expected = await deployment.replay(ndjson(ticks), ['--every', 'step', ...options]);
  expect(firstDifference(await deployment.estimates(), expected)).toBeUndefined();
}

async function deadLetters({ rejectsTopic }) {
  return (await readWithKcat(brokers, rejectsTopic)).map(({ payload, headers }) => ({
    payload,
    ...Object.fromEntries(headers.flatMap((name, index) => (index % 2 ? [] : [[name, headers[index + 1]]]))),
  }));
}

describe.skipIf(!broker)('publish, ingest and tail', () => {
  test("give replay's bytes for a real history", async () => {
    const file = hasData ? dataFile('fred-dtb3.csv') : join(root, 'data/us-treasury-3m.csv');
    const options = ['--window', '5y', '--every', '1mo'];
    const deployment = new Deployment(brokers, 2);
    await deployment.must(['publish', file]);
    await deployment.must(['ingest', ...options, '--until-end']);
    const expected = await deployment.replay(readFileSync(file, 'utf8'), options);
    expect(expected.length).toBeGreaterThan(300);
    expect(firstDifference(await deployment.estimates(), expected)).toBeUndefined();
  });

  test('go on from stored state alone, and refuse options that do not fit it', async () => {
    const deployment = new Deployment(brokers);
    const next = market({ symbols: ['A', 'B'], spacing: 20_000 });
    const [history, live] = [next(200), next(100)];
    await deployment.must(['publish', '-'], ndjson(history));
    await deployment.must(['ingest', '--window', '40', '--until-end']);
    const { end } = await deployment.progress();
    await deployment.expireTicks(end);
    await deployment.must(['publish', '-'], ndjson(live));

    const refused = await deployment.run(['ingest', '--window', '50', '--until-end']);
    expect(refused.status).toBe(2);
    expect(refused.stderr).toMatch(/--window was .*40.* and is now .*50.*To rebuild/);
    for (const [flag, cause] of [
      ['--group', 'did not make'],
      ['--estimates-topic', '--estimates-topic was'],
    ]) {
      const outcome = await deployment.run(['ingest', '--window', '40', flag, `${deployment.group}-2`]);
      expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    }
    await deployment.must(['ingest', '--window', '40', '--until-end']);
    await expectReplayOf(deployment, [...history, ...live], ['--window', '40']);
  });

  test("repair a careless feed through kills, and give an expired symbol's place to a new one", async () => {
    const deployment = await withTopic();
    const options = ['--window', '60', '--retire-after', '30d', '--max-symbols', '2'];
    const changed = (line, change) => JSON.stringify({ ...JSON.parse(line), ...change });
    const sound = daily('A')(130);
    const ahead = (line) => changed(line, { time: new Date(JSON.parse(line).time).getTime() + 200 * 864e5 });
    const rounds = [
      [...daily('OLD')(25), ...sound.slice(10, 90), ...sound.slice(90, 100).map(ahead)],
      [...sound.slice(90, 100), changed(sound[100], { rate: 9 }), ...sound.slice(103, 125), sound[102]],
      [
        ...sound.slice(0, 10),
        sound[100],
        sound[101],
        ...sound.slice(125),
        ...sound.slice(105).map((line) => changed(line, { symbol: 'NEW' })),
      ],
    ];
    for (const ticks of rounds) {
      const service = deployment.start(['ingest', '--session-timeout', '1s', ...options]);
      await produce(brokers, deployment.ticksTopic, asRecords(ticks));
      await deployment.caughtUp();
      await service.stop('SIGKILL');
    }

    const estimates = (await deployment.estimates()).map(JSON.parse);
    const latest = (name) => estimates.findLast(({ symbol }) => symbol === name);
    const clean = (await deployment.replay(ndjson(sound), ['--every', 'step', ...options]))
      .map(JSON.parse)
      .at(-1);
    for (const field of ['window', 'level', 'vol', 'forecast'])
      expect(latest('A')[field]).toEqual(clean[field]);
    expect(latest('OLD').final).toBe(true);
    expect(latest('NEW').window.observations).toBe(25);
  });

  test.skipIf(!withKcat)(
    'go on from the journal after a kill, with no tick left in the topic, and under another --every',
    async () => {
      const deployment = new Deployment(brokers);
      const next = market({ symbols: ['A', 'B'], spacing: 20_000 });
      const ticks = [];
      const runAndKill = async (options, ...rounds) => {
        const service = deployment.start(['ingest', '--session-timeout', '3s', ...options]);
        await service.said(/restored/);
        for (const fresh of rounds.map(next)) {
          ticks.push(...fresh);
          await produce(brokers, deployment.ticksTopic, asRecords(fresh));
          await deployment.caughtUp();
        }
        await service.stop('SIGKILL');
        await deployment.expireTicks((await deployment.progress()).end);
      };
      await runAndKill([], 90, 6);
      await runAndKill([], 3, 6);
      await expectReplayOf(deployment, ticks);

      const stored = await readWithKcat(brokers, deployment.stateTopic);
      expect(JSON.parse(stored.findLast(({ key }) => key === '["position"]').payload).pages).toBeGreaterThan(
        0,
      );

      // Taken again, the journal's ticks now make fewer estimates than were published.
      await runAndKill(['--every', '10m'], 90);
      const sequences = (await deployment.estimates()).map(JSON.parse).filter(({ symbol }) => symbol === 'A');
      expect(sequences.length).toBeGreaterThan(30);
      expect(sequences.map(({ sequence }) => sequence)).toEqual(sequences.map((_, index) => index + 1));
    },
  );

  test.skipIf(!hasJava())('write less state than ticks, and under 3.1 KB an estimate', async () => {
    const deployment = await withTopic();
    const { ticksTopic, stateTopic, estimatesTopic } = deployment;
    const symbols = symbolNames(20);
    const history = market({ symbols, spacing: 60_000 })(300);
    const next = market({ symbols, spacing: 1000, after: history.slice(-20) });
    await produce(brokers, ticksTopic, asRecords(history));
    await deployment.must(['ingest', '--every', '1y', '--until-end']);
    const service = deployment.start(['ingest']);
    await produce(brokers, ticksTopic, asRecords(next(1)));
    await deployment.caughtUp();
    const sizes = () => logSizes(brokers, [ticksTopic, stateTopic, estimatesTopic]);
    const before = await sizes();
    for (let minute = 0; minute < 8; minute++) {
      await produce(brokers, ticksTopic, asRecords(next(60)));
      await deployment.caughtUp();
    }
    const [ticks, state, estimates] = (await sizes()).map((size, index) => size - before[index]);
    await service.stop();
    expect(state).toBeLessThan(ticks);
    expect(estimates / (8 * 20)).toBeLessThan(3100);
  });

  test('say that a reset of the offsets changes nothing', async () => {
    const deployment = await withTopic();
    const { group: groupId, ticksTopic: topic } = deployment;
    await produce(brokers, topic, asRecords(daily('A')(25)));
    await deployment.must(['ingest', '--until-end']);
    await withAdmin(brokers, (admin) =>
      admin.setOffsets({ groupId, topic, partitions: [{ partition: 0, offset: '0' }] }),
    );
    const { stderr } = await deployment.must(['ingest', '--until-end']);
    expect(stderr).toMatch(/reset to 0, but the stored position rules.* from 25. To rebuild[^]*"ticks":0/);
    expect((await deployment.must(['ingest', '--until-end'])).stderr).not.toContain('reset');
  });

  test('take a new section without a new group', async () => {
    const deployment = new Deployment(brokers);
    const next = daily('A', 'B');
    const [history, live] = [next(60), next(30)];
    const options = ['--window', '40', '--with', 'durations'];
    await deployment.must(['publish', '-'], ndjson(history));
    await deployment.must(['ingest', '--window', '40', '--until-end']);
    const before = (await deployment.estimates()).length;
    await deployment.must(['publish', '-'], ndjson(live));
    await deployment.must(['ingest', ...options, '--until-end']);
    const expected = await deployment.replay(ndjson([...history, ...live]), ['--every', 'step', ...options]);
    expect(
      firstDifference((await deployment.estimates()).slice(before), expected.slice(before)),
    ).toBeUndefined();
  });

  test('take a longer events file without a new group', async () => {
    const deployment = new Deployment(brokers);
    const next = daily('A', 'B');
    const [history, live] = [next(90), next(40)];
    const file = join(scratchFolder(), 'events.csv');
    const options = ['--window', '60', '--events', file];
    // The first file reaches past the horizon of its last forecast, as a calendar does.
    const known =
      'date,kind,symbol\n2020-01-29,fomc,\n2020-02-20,roll,A\n2020-03-18,fomc,\n2020-04-08,fomc,\n';
    writeFileSync(file, known);
    await deployment.must(['publish', '-'], ndjson(history));
    await deployment.must(['ingest', ...options, '--until-end']);
    await expectReplayOf(deployment, history, options);
    const before = (await deployment.estimates()).length;

    const replayed = async () =>
      (await deployment.replay(ndjson([...history, ...live]), ['--every', 'step', ...options])).slice(before);
    const unextended = await replayed();
    writeFileSync(file, `${known}2020-04-29,fomc,\n2020-04-30,cpi,B\n2020-05-04,roll,A\n2020-06-10,fomc,\n`);
    await deployment.must(['publish', '-'], ndjson(live));
    await deployment.must(['ingest', ...options, '--until-end']);
    const expected = await replayed();
    expect(firstDifference((await deployment.estimates()).slice(before), expected)).toBeUndefined();
    expect(JSON.parse(expected.at(-1)).forecast).not.toEqual(JSON.parse(unextended.at(-1)).forecast);
  });

  test("count a restored symbol's alerts from zero, and tail prints them", async () => {
    const deployment = new Deployment(brokers);
    const next = daily('A');
    await deployment.must(['publish', '-'], ndjson(next(200)));
    await deployment.must(['ingest', '--only', 'forecast,alerts', '--until-end']);
    const service = deployment.start(['ingest', '--only', 'forecast,alerts', '--port', '0']);
    await eventually('the restoration', () => service.logged('restored').length > 0);
    const [{ url }] = service.logged('listening');
    const metrics = async () => (await (await fetch(`${url}/metrics`)).text()).split('\n');
    expect(await metrics()).toContain('driftline_alerts_total{symbol="A",kind="extreme-move"} 0');

    const jump = { ...JSON.parse(next(1)[0]), rate: 9 };
    await deployment.must(['publish', '-'], ndjson([JSON.stringify(jump)]));
    await expect
      .poll(metrics, { timeout: 60_000 })
      .toEqual(
        expect.arrayContaining([
          'driftline_alerts_total{symbol="A",kind="extreme-move"} 1',
          'driftline_rate{symbol="A"} 9',
        ]),
      );
    expect(await service.stop()).toBe(0);
    const { stdout } = await deployment.must(['tail', '--alerts', '--from-beginning', '--until-end']);
    expect(stdout).toContain(
      `{"symbol":"A","time":"${new Date(jump.time).toISOString()}","kind":"extreme-move"`,
    );
  });

  test('carry a WebSocket feed, through a reconnection', async () => {
    const next = daily('A', 'B');
    const sessions = [next(12), next(12)];
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    const waiting = [...sessions];
    server.on('connection', (socket) => {
      for (const tick of waiting.shift() ?? []) socket.send(tick);
      socket.close();
    });
    await once(server, 'listening');
    const deployment = new Deployment(brokers);
    const publisher = deployment.start(['publish', `ws://127.0.0.1:${server.address().port}`]);
    for (let connections = 0; connections < 3; connections++) await once(server, 'connection');
    expect(await publisher.stop()).toBe(0);
    server.close();
    await deployment.must(['ingest', '--until-end']);
    await expectReplayOf(deployment, sessions.flat());
  });

  test('never count aborted input, though transactions overlap', async () => {
    const deployment = await withTopic();
    const topic = deployment.ticksTopic;
    const producers = [0, 1].map((index) =>
      plainClient(brokers).producer({ transactionalId: `${topic}.${index}`, idempotent: true }),
    );
    await Promise.all(producers.map((producer) => producer.connect()));
    const next = daily('A');
    const committed = [];
    for (const commits of [
      [false, false],
      [true, false],
      [false, true],
      [false, false],
      [true, true],
    ]) {
      const open = await Promise.all(producers.map((producer) => producer.transaction()));
      for (const index of [0, 1, 0, 1]) {
        const ticks = next(4);
        await open[index].send({ topic, messages: asRecords(ticks) });
        if (commits[index]) committed.push(...ticks);
      }
      for (const index of [1, 0]) await open[index][commits[index] ? 'commit' : 'abort']();
    }
    await Promise.all(producers.map((producer) => producer.disconnect()));

    const service = deployment.start(['ingest', '--step', '1d', '--max-gap', '1y']);
    await deployment.caughtUp();
    expect(await service.stop()).toBe(0);
    expect(service.logged('stopped')).toMatchObject([{ ticks: 32, rejects: 0 }]);
    await expectReplayOf(deployment, committed, ['--step', '1d', '--max-gap', '1y']);
  });

  test('stop when ticks were deleted unread, unless told to go on', async () => {
    const deployment = await withTopic();
    await deployment.must(['ingest', '--until-end']);
    await produce(brokers, deployment.ticksTopic, asRecords(daily('A')(10)));
    await deployment.expireTicks(4);
    const stopped = await deployment.run(['ingest']);
    expect(stopped.status).toBe(1);
    expect(stopped.stderr).toContain(
      `offsets 0 to 3 of ${deployment.ticksTopic}/0 were deleted before they were read`,
    );
    expect((await deployment.must(['ingest', '--until-end', '--skip-lost-ticks'])).stderr).toContain(
      '"ticks":6',
    );
  });

  test('refuse a state topic that is not compacted, or that was lost', async () => {
    const expiring = new Deployment(brokers);
    await createTopic(brokers, expiring.stateTopic);
    expect((await expiring.run(['ingest'])).stderr).toMatch(
      /^driftline: .*--add-config cleanup.policy=compact\n$/,
    );

    const lost = new Deployment(brokers);
    await lost.must(['ingest', '--until-end']);
    await withAdmin(brokers, async (admin) => {
      await admin.deleteTopics({ topics: [lost.stateTopic] });
      await eventually('the deletion', async () => !(await admin.listTopics()).includes(lost.stateTopic));
    });
    expect(await lost.run(['ingest'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('holds no state'),
    });
  });

  test('warn of topics that delete the wrong records', async () => {
    const deployment = new Deployment(brokers);
    await createTopic(brokers, deployment.ticksTopic, 1, { 'cleanup.policy': 'compact' });
    await createTopic(brokers, deployment.estimatesTopic);
    const { stderr } = await deployment.must(['ingest', '--until-end']);
    expect(stderr).toMatch(/ticks.* has cleanup.policy=compact[^]*estimates.* has cleanup.policy=delete/);
  });

  test('say what to create when the broker will not', async () => {
    // Kafka takes dots and underscores in names for the same.
    const deployment = new Deployment(brokers);
    await createTopic(brokers, deployment.stateTopic.replace('.', '_'));
    const { status, stderr } = await deployment.run(['ingest']);
    expect(status).toBe(1);
    expect(stderr).toContain(
      `--topic ${deployment.stateTopic} --create --partitions 1 --config cleanup.policy=compact`,
    );
  });

  test('follow added partitions, report on themselves, and stop cleanly', async () => {
    const deployment = await withTopic();
    const follower = deployment.start(['tail', '--symbol', 'B']);
    let printed = '';
    follower.child.stdout.on('data', (chunk) => (printed += chunk));
    await eventually('tail to wait for its topic', () => follower.log.length);
    const service = deployment.start(['ingest', '--port', '0', '--step', '1d', '--stale-after', '1ms']);
    const { url } = await eventually('the server', () => service.logged('listening')[0]);
    await eventually('readiness', async () => (await fetch(`${url}/readyz`)).ok);

    const next = daily('A');
    await produce(brokers, deployment.ticksTopic, asRecords(next(3)));
    await deployment.caughtUp();
    await withAdmin(brokers, (admin) =>
      admin.createPartitions({ topicPartitions: [{ topic: deployment.ticksTopic, count: 2 }] }),
    );
    await eventually('the new partition', () =>
      service.logged('restored').some(({ partition }) => partition === 1),
    );
    await produce(brokers, deployment.ticksTopic, asRecords([...next(2), ...daily('B')(4)], 1));

    const wanted = [
      'driftline_ticks_total 9',
      'driftline_estimates_total 9',
      'driftline_routed_total 2',
      'driftline_lag_offsets{partition="1"} 0',
      'driftline_symbols 2',
      'driftline_stale_symbols 2',
    ];
    const metrics = async () => (await (await fetch(`${url}/metrics`)).text()).split('\n');
    await expect.poll(metrics, { timeout: 60_000 }).toEqual(expect.arrayContaining(wanted));
    await expect
      .poll(() => printed.match(/"symbol":"\w"/g), { timeout: 60_000 })
      .toEqual(Array(4).fill('"symbol":"B"'));
    await follower.stop();
    expect(await service.stop()).toBe(0);
    expect(service.log.map((line) => JSON.parse(line).msg).at(-1)).toBe('stopped');
  });
});

describe.skipIf(!broker || !withKcat)('with another client', () => {
  test('ticks are read under each codec', async () => {
    const deployment = await withTopic();
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    const ticks = codecs.map((codec) => market({ symbols: [codec], spacing: 100 })(14_000));
    for (const [index, codec] of codecs.entries())
      await kcat(
        brokers,
        ['-P', '-t', deployment.ticksTopic, '-k', codec, '-z', codec],
        ndjson(ticks[index]),
      );
    await deployment.must(['ingest', '--until-end']);
    await expectReplayOf(deployment, ticks.flat());
  });

  test.each([
    ['librdkafka', 'consistent_random'],
    ['java', 'murmur2_random'],
  ])('publish --partitioner %s hashes as %s does', async (family, partitioner) => {
    const deployment = await withTopic(5);
    const symbols = [...symbolNames(30), 'Bund 10Y €', 'SOFR'];
    await deployment.must(['publish', '-', '--partitioner', family], ndjson(daily(...symbols)(1)));
    const keyed = ndjson(symbols.map((symbol) => `${symbol}|x`));
    await kcat(
      brokers,
      ['-P', '-t', deployment.ticksTopic, '-K', '|', '-X', `partitioner=${partitioner}`],
      keyed,
    );
    const records = await readWithKcat(brokers, deployment.ticksTopic);
    expect(records).toHaveLength(2 * symbols.length);
    expect(new Set(records.map(({ key, partition }) => `${key} ${partition}`)).size).toBe(symbols.length);
  });

  test('bad records become dead letters, and disturb no symbol', async () => {
    const deployment = new Deployment(brokers);
    await createTopic(brokers, deployment.ticksTopic, 1, { 'max.message.bytes': 2 ** 23 });
    const next = daily('A');
    const [before, after] = [next(25), next(5)];
    const bad = [
      ['unreadable', '{"symbol":'],
      ['unreadable', null],
      ['unreadable', `${'['.repeat(200_000)}${']'.repeat(200_000)}`],
      ['bad-rate', '{"symbol":"A","time":"2020-01-26","rate":"high"}'],
      ['bad-time', '{"symbol":"A","time":1580000000,"rate":1}'],
      ['too-large', `"${'x'.repeat(3e6)}"`],
      ['duplicate', before[1].replace('}', ', "trade":7}')],
    ];
    const flood = daily(...symbolNames(1000))(1);
    await produce(brokers, deployment.ticksTopic, [
      ...asRecords(before),
      ...bad.map(([, value]) => ({ key: 'A', value })),
      ...asRecords([...flood, ...after]),
    ]);
    await deployment.must(['ingest', '--until-end', '--max-symbols', '11']);

    await expectReplayOf(deployment, [...before, ...after]);
    const letters = await deadLetters(deployment);
    expect(letters.filter(({ reason }) => reason === 'too-many-symbols')).toHaveLength(990);
    expect(letters).toHaveLength(990 + bad.length);
    bad.forEach(([reason, value], index) => {
      const letter = letters.find(({ origin }) => origin === `${deployment.ticksTopic}/0@${25 + index}`);
      expect(letter.reason).toBe(reason);
      expect(letter.payload === (value && value.slice(0, 1e6))).toBe(true);
    });
    expect(await readWithKcat(brokers, `${deployment.group}.symbols`)).toHaveLength(11);
  });

  test("JSON is read in a schema registry's framing, other framed data is named, and letters are cut to fit", async () => {
    const deployment = await withTopic();
    await createTopic(brokers, deployment.rejectsTopic, 1, { 'max.message.bytes': 100_000 });
    const confluent = Buffer.from([0, 0, 1, 0x86, 0xa1]);
    const glue = Buffer.from([3, 0, ...Array(16).fill(0xc3)]);
    const ticks = daily('A')(30);
    const noise = randomBytes(450_000).toString('base64');
    const values = [
      ...ticks.map((tick, index) => Buffer.concat([index % 2 ? confluent : glue, Buffer.from(tick)])),
      Buffer.concat([confluent, Buffer.from([2, 0x41, 0x80, 0xa0, 0xb7, 0xe6])]),
      noise,
    ];
    await produce(
      brokers,
      deployment.ticksTopic,
      values.map((value) => ({ key: 'A', value })),
    );
    await deployment.must(['ingest', '--until-end']);
    await expectReplayOf(deployment, ticks);
    const [avro, large, ...others] = await deadLetters(deployment);
    expect(avro.message).toMatch(/^Avro or Protobuf in the framing of Confluent's/);
    expect(large).toMatchObject({ reason: 'unreadable', length: '600000' });
    expect(large.payload === noise.slice(0, 75_000)).toBe(true);
    expect(others).toEqual([]);
  });

  test('a symbol that arrives on two partitions at once stays one series', async () => {
    const deployment = await withTopic(2);
    const ticks = daily('A')(25);
    await produce(brokers, deployment.ticksTopic, [...asRecords(ticks, 0), ...asRecords(ticks, 1)]);
    await deployment.must(['ingest', '--until-end']);
    await expectReplayOf(deployment, ticks);
    expect((await deadLetters(deployment)).map(({ reason }) => reason)).toEqual(Array(25).fill('duplicate'));
  });
});

test.each([['ingest'], ['tail'], ['publish', '-']])(
  '%s says in one line that the broker is unreachable',
  async (...args) => {
    const address = `127.0.0.1:${await freePort()}`;
    const { status, stderr } = await new Deployment(address).run(args);
    expect(status).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`^driftline: cannot connect to Kafka at ${address}: .*ECONNREFUSED.*\n$`),
    );
  },
);

test('publish names a missing file before it looks for a broker', async () => {
  const outcome = await new Deployment(`127.0.0.1:${await freePort()}`).run(['publish', 'absent.csv']);
  expect(outcome).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^driftline: .*absent.csv.*\n$/),
  });
});
