import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { kcat } from '@driftline/broker/kcat';
import { LocalCluster } from '@driftline/broker/local-cluster';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { uniqueName } from '@driftline/broker/test-broker';
import { createTopic, eventually, withAdmin } from '@driftline/broker/topics';

// Kafka's default, so that a failed broker stays in the metadata for as long as it would in earnest.
const cluster = await LocalCluster.start({ settings: { 'broker.session.timeout.ms': 9000 } });
const { brokers, nodes } = cluster;
afterAll(() => cluster.stop());
afterEach(() => cluster.healed());

const OPTIONS = ['--only', 'vol', '--step', '1d'];
const daily = (count) => market({ symbols: symbolNames(count), spacing: 864e5 });
const replayOf = (deployment, ticks) => deployment.replay(ndjson(ticks), ['--every', 'step', ...OPTIONS]);

async function expectReplayOf(deployment, ticks) {
  expect(firstDifference(await deployment.estimates(), await replayOf(deployment, ticks))).toBeUndefined();
}

/** A topic whose one partition is on the third node alone. */
async function createUnreplicated(topic) {
  const replicaAssignment = [{ partition: 0, replicas: [3] }];
  const configEntries = [{ name: 'min.insync.replicas', value: '1' }];
  await withAdmin(brokers, (admin) =>
    admin.createTopics({ topics: [{ topic, replicaAssignment, configEntries }], waitForLeaders: false }),
  );
}

/** `publish`, `ingest` and `tail`, left running. */
async function startAll(deployment) {
  const [next, ticks] = [daily(12), []];
  const service = deployment.start(['ingest', ...OPTIONS, '--port', '0']);
  const { url } = await eventually('the server', () => service.logged('listening')[0]);
  const readiness = async () => (await fetch(`${url}/readyz`)).status;
  await eventually('readiness', async () => (await readiness()) === 200);
  const publisher = deployment.start(['publish', '-']);
  const follower = deployment.start(['tail', '--from-beginning']);
  let printed = '';
  follower.child.stdout.on('data', (chunk) => (printed += chunk));
  const lines = () => printed.split('\n').slice(0, -1);
  return {
    service,
    readiness,
    feed() {
      ticks.push(...next(3));
      publisher.child.stdin.write(ndjson(ticks.slice(-36)));
    },
    caughtUp: () => eventually('tail to print every estimate', () => lines().length >= ticks.length),
    async finish() {
      publisher.child.stdin.end();
      expect([await publisher.exited, await service.stop()]).toEqual([0, 0]);
      await follower.stop();
      expect(firstDifference(lines(), await replayOf(deployment, ticks))).toBeUndefined();
    },
  };
}

test('running commands go on while the first broker hangs, and readiness shows the stall', async () => {
  const running = await startAll(new Deployment(brokers, 3));
  running.feed();
  await running.caughtUp();
  nodes[0].freeze();
  try {
    running.feed();
    await eventually('the stall to show', async () => (await running.readiness()) === 503);
    await running.caughtUp();
    await eventually('readiness', async () => (await running.readiness()) === 200);
  } finally {
    nodes[0].thaw();
  }
  running.feed();
  await running.caughtUp();
  await running.finish();
});

test('all four commands start while the first broker hangs', async () => {
  const deployment = new Deployment(brokers, 3);
  const ticks = daily(12)(3);
  nodes[0].freeze();
  try {
    await deployment.must(['publish', '-'], ndjson(ticks));
    await deployment.must(['ingest', ...OPTIONS, '--until-end']);
    await expectReplayOf(deployment, ticks);
    const server = deployment.start(['serve', '--port', '0']);
    await server.said(/Up to date/);
    expect(await server.stop()).toBe(0);
  } finally {
    nodes[0].thaw();
  }
});

test("commands start just after a crash, which leaves someone else's partition without a leader", async () => {
  const other = uniqueName('other');
  await createUnreplicated(other);
  const deployment = new Deployment(brokers, 3);
  const next = daily(12);
  const [before, after] = [next(3), next(3)];
  await createTopic(brokers, deployment.ticksTopic, 3);
  await nodes[2].halt('SIGKILL');
  try {
    await Promise.all([
      deployment.must(['publish', '-'], ndjson(before)),
      deployment.must(['ingest', ...OPTIONS, '--until-end']),
    ]);
    await eventually('the leader to go', async () =>
      (await kcat(brokers, ['-L', '-t', other])).includes('leader -1'),
    );
    await deployment.must(['publish', '-'], ndjson(after));
    await deployment.must(['ingest', ...OPTIONS, '--until-end']);
    await expectReplayOf(deployment, [...before, ...after]);
  } finally {
    await nodes[2].resume();
  }
});

test('leaders and coordinators move without a reload of state or a rebalance', async () => {
  const deployment = new Deployment(brokers, 3);
  const running = await startAll(deployment);
  const { ticksTopic, estimatesTopic, stateTopic } = deployment;
  for (const topics of [
    [ticksTopic, estimatesTopic, stateTopic],
    ['__consumer_offsets', '__transaction_state'],
  ]) {
    running.feed();
    await running.caughtUp();
    await cluster.moveLeaders(topics);
  }
  running.feed();
  await running.caughtUp();
  await running.finish();
  expect(running.service.logged('restored')).toHaveLength(3);
  expect(running.service.logged('assigned')).toHaveLength(1);
});

test('a log that lost its tail and has refilled stops ingest, and not publish', async () => {
  const deployment = new Deployment(brokers);
  const topic = deployment.ticksTopic;
  await createUnreplicated(topic);
  const segment = join(nodes[2].dataFolder, `${topic}-0`, `${'0'.repeat(20)}.log`);
  const next = daily(1);
  const [kept, lost, refill] = [next(5), next(5), next(10)];
  const publisher = deployment.start(['publish', '-', '--ticks-per-record', '1']);
  const service = deployment.start(['ingest', ...OPTIONS]);
  const publish = async (ticks, end) => {
    publisher.child.stdin.write(ndjson(ticks));
    await eventually(`offset ${end}`, async () => (await deployment.progress()).end === end);
  };
  await publish(kept, 5);
  const { size } = statSync(segment);
  await publish(lost, 10);
  await deployment.caughtUp();

  // Frozen, the service next sees a log that is longer than the one it left.
  service.child.kill('SIGSTOP');
  await nodes[2].halt('SIGKILL');
  truncateSync(segment, size);
  await nodes[2].resume();
  await publish(refill, 15);
  publisher.child.stdin.end();
  expect(await publisher.exited).toBe(0);
  expect(publisher.log.join()).toContain(`${topic}/0 has lost ticks`);

  service.child.kill('SIGCONT');
  const loss = `${topic}/0 was truncated at offset 5: the ticks that were read from offsets 5 to 9 are gone`;
  expect(await service.exited).toBe(1);
  expect(service.log.at(-1)).toContain(loss);
  const skipped = await deployment.must(['ingest', ...OPTIONS, '--until-end', '--skip-lost-ticks']);
  expect(skipped.stderr).toContain(loss);
  await expectReplayOf(deployment, [...kept, ...lost, ...refill]);
});
