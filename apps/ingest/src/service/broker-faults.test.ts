import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { hasJava } from '@driftline/broker/java';
import { hasKcat, readWithKcat } from '@driftline/broker/kcat';
import { LocalBroker } from '@driftline/broker/local-broker';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { API, BrokerProxy } from '@driftline/broker/proxy';
import { reportSkip } from '@driftline/broker/test-broker';
import { createTopic, eventually, produce, withAdmin } from '@driftline/broker/topics';

const broker = hasJava() && hasKcat() ? await LocalBroker.start() : undefined;
if (!broker) reportSkip('the tests of a faulty broker, which is one of their own', 'Java 17, Maven and kcat');
afterAll(() => broker?.stop());

const OPTIONS = ['--only', 'vol', '--step', '1d'];
const [NOT_ENOUGH_REPLICAS, DUPLICATE_SEQUENCE_NUMBER] = [19, 46];
const daily = (...symbols) => market({ symbols, spacing: 864e5 });
const asRecords = (ticks) => ticks.map((value) => ({ key: JSON.parse(value).symbol, value }));
const never = () => new Promise(() => undefined);

/** A deployment, and the flags that send a command through a proxy. */
async function proxied() {
  const proxy = await BrokerProxy.start(broker.brokers);
  onTestFinished(() => proxy.stop());
  const deployment = new Deployment(broker.brokers);
  await createTopic(broker.brokers, deployment.ticksTopic);
  return { proxy, deployment, through: ['--brokers', proxy.brokers] };
}

/** In a reply about one partition, the code follows the topic's name, a count and the partition's number. */
const setProduceError = (reply, code) => void reply.writeInt16BE(code, 14 + reply.readInt16BE(12) + 8);

async function expectReplayOf(deployment, ticks, options = OPTIONS) {
  const [actual, expected] = await Promise.all([
    deployment.estimates(),
    deployment.replay(ndjson(ticks), ['--every', 'step', ...options]),
  ]);
  expect(firstDifference(actual, expected)).toBeUndefined();
}

async function publishedTimes({ ticksTopic }) {
  const records = await readWithKcat(broker.brokers, ticksTopic);
  return records.flatMap(({ payload }) => JSON.parse(payload)).map(({ time }) => new Date(time).getTime());
}
const timesOf = (ticks) => ticks.map((tick) => JSON.parse(tick).time);

describe.skipIf(!broker)('publish', () => {
  test('takes a new epoch after a sequence gap, and a duplicate sequence for success', async () => {
    const { proxy, deployment, through } = await proxied();
    // The second batch is acknowledged but never stored, as when a broker loses the tail of its log.
    const epochs = [];
    proxy.onRequest = (request, api) => {
      if (api !== API.produce) return;
      const batch = request.indexOf(deployment.ticksTopic) + deployment.ticksTopic.length + 12;
      if (epochs.push(request.readInt16BE(batch + 51)) === 2) request[request.length - 2] ^= 1;
    };
    let replies = 0;
    proxy.onReply = (reply, api) => {
      if (api !== API.produce) return;
      if (++replies === 2) setProduceError(reply, 0);
      if (replies === 5) setProduceError(reply, DUPLICATE_SEQUENCE_NUMBER);
    };

    const publisher = deployment.start(['publish', '-', ...through]);
    const ticks = daily('A')(5);
    for (const [index, sends] of [1, 2, 4, 5, 6].entries()) {
      publisher.child.stdin.write(ndjson([ticks[index]]));
      await eventually(`tick ${index} to be sent`, () => replies >= sends);
    }
    publisher.child.stdin.end();
    expect(await publisher.exited).toBe(0);
    expect(epochs).toEqual([0, 0, 0, 1, 1, 1]);
    expect(publisher.log.join()).toContain(`${deployment.ticksTopic}/0 has lost ticks`);
    expect(await publishedTimes(deployment)).toEqual(timesOf(ticks.toSpliced(1, 1)));
  });

  test('passes over a first address that never answers, and sends a batch once though its reply is lost', async () => {
    const { proxy, deployment } = await proxied();
    const hung = await BrokerProxy.start(broker.brokers);
    onTestFinished(() => hung.stop());
    hung.onRequest = never;
    let sends = 0;
    proxy.onReply = (_, api) => (api === API.produce && ++sends === 1 ? 'cut' : undefined);
    const ticks = daily('A')(5);
    await deployment.must(['publish', '-', '--brokers', `${hung.brokers},${proxy.brokers}`], ndjson(ticks));
    expect(sends).toBeGreaterThan(1);
    expect(await publishedTimes(deployment)).toEqual(timesOf(ticks));
  });
});

describe.skipIf(!broker)('ingest', () => {
  test('keeps its state through passing errors, and shows a stall in its readiness and its lag', async () => {
    const { proxy, deployment, through } = await proxied();
    const next = daily('A');
    const ticks = [];
    const feed = async (count) => {
      ticks.push(...next(count));
      await produce(broker.brokers, deployment.ticksTopic, asRecords(ticks.slice(-count)));
    };
    const service = deployment.start(['ingest', ...OPTIONS, '--port', '0', ...through]);
    const { url } = await eventually('the server', () => service.logged('listening')[0]);
    const get = async (path) => (await fetch(`${url}${path}`)).text();
    await eventually('readiness', async () => (await fetch(`${url}/readyz`)).ok);

    const pending = new Set([API.produce, API.fetch, API.heartbeat]);
    proxy.onReply = (_, api) => (pending.delete(api) ? 'cut' : undefined);
    await eventually('two connections to be cut', () => pending.size === 1);
    await feed(3);
    await deployment.caughtUp();

    proxy.onReply = (reply, api) => void (api === API.produce && setProduceError(reply, NOT_ENOUGH_REPLICAS));
    await feed(2);
    await expect
      .poll(() => get('/readyz'), { timeout: 30_000 })
      .toMatch(/partition 0 is held up.*in-sync replicas/);
    await feed(5);
    await expect
      .poll(() => get('/metrics'), { timeout: 30_000 })
      .toContain('driftline_lag_offsets{partition="0"} 7');

    proxy.onReply = undefined;
    await deployment.caughtUp();
    await eventually('readiness', async () => (await fetch(`${url}/readyz`)).ok);
    expect(await service.stop()).toBe(0);
    expect(service.logged('restored')).toHaveLength(1);
    expect(service.logged('assigned')).toHaveLength(1);
    await expectReplayOf(deployment, ticks);
  });

  test('keeps its state when it was too slow to heartbeat, and lets go when the coordinator is silent', async () => {
    const { proxy, deployment, through } = await proxied();
    const service = deployment.start(['ingest', ...OPTIONS, '--session-timeout', '2s', ...through]);
    await service.said(/"restored"/);
    service.child.kill('SIGSTOP');
    await eventually('the member to be dropped', async () => {
      const { groups } = await withAdmin(broker.brokers, (admin) => admin.describeGroups([deployment.group]));
      return groups[0].members.length === 0;
    });
    service.child.kill('SIGCONT');
    await eventually('a second assignment', () => service.logged('assigned').length > 1);
    expect(service.log.join()).not.toMatch(/lapsed|not aware/);

    proxy.onRequest = (_, api) => (api === API.heartbeat ? never() : undefined);
    await service.said(/coordinator lapsed/);
    proxy.onRequest = undefined;
    await eventually('a second restore', () => service.logged('restored').length > 1);
    expect(await service.stop()).toBe(0);
  });

  test('does not repeat a commit whose reply is lost, but reads its state again', async () => {
    const { proxy, deployment, through } = await proxied();
    const ticks = daily('A')(5);
    await produce(broker.brokers, deployment.ticksTopic, asRecords(ticks));
    let commits = 0;
    proxy.onReply = (_, api) => (api === API.endTxn && ++commits === 2 ? 'cut' : undefined);
    const { stderr } = await deployment.must(['ingest', ...OPTIONS, '--until-end', ...through]);
    expect(stderr.match(/"restored"/g)).toHaveLength(2);
    await expectReplayOf(deployment, ticks);
  });

  test('does not build on state that a deposed leader cut short', async () => {
    const { proxy, deployment, through } = await proxied();
    const ticks = daily('A')(5);
    await produce(broker.brokers, deployment.ticksTopic, asRecords(ticks));
    await deployment.must(['ingest', ...OPTIONS, '--until-end']);
    // Once, the state topic seems to end after its first commit: a record and a marker.
    const stale = new Set([API.listOffsets, API.fetch]);
    proxy.onReply = (reply, api) => {
      if (!reply.includes(deployment.stateTopic)) return;
      const isEnd = api === API.listOffsets && reply.readInt32BE(reply.length - 4) > 0;
      if (isEnd && stale.delete(api)) reply.writeInt32BE(2, reply.length - 4);
      if (api !== API.fetch || !stale.delete(api)) return;
      // The batches follow a header of 42 bytes. The third is made to look cut short by the fetch.
      let batch = reply.indexOf(deployment.stateTopic) + deployment.stateTopic.length + 4 + 42;
      for (let skipped = 0; skipped < 2; skipped++) batch += 12 + reply.readInt32BE(batch + 8);
      reply.writeInt32BE(reply.length, batch + 8);
    };
    const { stderr } = await deployment.must(['ingest', ...OPTIONS, '--until-end', ...through]);
    expect(stderr).toContain('did not end where it was read to');
    await expectReplayOf(deployment, ticks);
  });

  test('fetches again a batch that was corrupted on the way, and stops at one that is corrupt on disk', async () => {
    const { proxy, deployment, through } = await proxied();
    const ticks = [5.3, 5.31, 5.32, 5.31, 5.3].map((rate, day) =>
      JSON.stringify({ symbol: 'A', time: Date.UTC(2024, 0, 1 + day), rate }),
    );
    const flip = (bytes) => void (bytes[bytes.lastIndexOf('5.31')] ^= 2); // to 7.31
    await produce(broker.brokers, deployment.ticksTopic, asRecords(ticks.slice(0, 3)));
    let flips = 0;
    proxy.onReply = (reply) => void (reply.includes('"rate":5.31') && flips++ === 0 && flip(reply));
    await deployment.must(['ingest', ...OPTIONS, '--until-end', ...through]);
    expect(flips).toBeGreaterThan(1);

    for (const tick of ticks.slice(3))
      await produce(broker.brokers, deployment.ticksTopic, asRecords([tick]));
    const segment = join(broker.dataFolder, `${deployment.ticksTopic}-0`, `${'0'.repeat(20)}.log`);
    const bytes = readFileSync(segment);
    flip(bytes);
    writeFileSync(segment, bytes, { flag: 'r+' });
    const loss = `offsets 3 to 3 of ${deployment.ticksTopic}/0 are corrupt`;
    const stopped = await deployment.run(['ingest', ...OPTIONS, '--until-end']);
    expect(stopped).toMatchObject({ status: 1, stderr: expect.stringContaining(loss) });
    const skipped = await deployment.must(['ingest', ...OPTIONS, '--until-end', '--skip-lost-ticks']);
    expect(skipped.stderr).toContain(loss);
    await expectReplayOf(deployment, ticks.toSpliced(3, 1));
  });
});

describe.skipIf(!broker)('tail', () => {
  test('is not disturbed when the broker closes an idle socket during a fetch', async () => {
    const { proxy, deployment, through } = await proxied();
    await createTopic(broker.brokers, deployment.estimatesTopic);
    let [fetches, closed] = [0, 0];
    proxy.onRequest = (_, api) => void (api === API.fetch && ++fetches === 1 && (closed = proxy.closeIdle()));
    const reader = deployment.start(['tail', ...through]);
    await eventually('further fetches', () => fetches > 2);
    await reader.stop();
    expect(closed).toBeGreaterThan(0);
    expect(reader.log.join()).not.toContain('trying again');
  });
});

describe.skipIf(!broker)('max.message.bytes', () => {
  async function limited(bytes) {
    const deployment = new Deployment(broker.brokers);
    const limit = { 'max.message.bytes': bytes };
    await createTopic(broker.brokers, deployment.ticksTopic, 1, limit);
    for (const topic of [deployment.estimatesTopic, deployment.stateTopic])
      await createTopic(broker.brokers, topic, 1, { ...limit, 'cleanup.policy': 'compact' });
    return deployment;
  }

  test('of 100,000 takes long arrays of ticks, a backlog of estimates, and the state of long windows', async () => {
    const deployment = await limited(100_000);
    const ticks = [...daily('A')(4000), ...daily(...symbolNames(30))(100)];
    const options = ['--window', '20y', '--every', '1y'];
    await deployment.must(['publish', '-', '--ticks-per-record', '10000'], ndjson(ticks));
    await deployment.must(['ingest', ...options, '--until-end']);
    await expectReplayOf(deployment, ticks, options);
  });

  test('splits an array of ticks to fit, and is named when a record cannot be split', async () => {
    const deployment = await limited(500);
    const ticks = daily('A')(100);
    await deployment.must(['publish', '-'], ndjson(ticks));
    expect(await publishedTimes(deployment)).toEqual(timesOf(ticks));
    const { status, stderr } = await deployment.run(['ingest', '--until-end']);
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /the topic ".*\.(state|estimates)" refuses a record of \d+ bytes.*max\.message\.bytes\n$/,
    );
  });
});
