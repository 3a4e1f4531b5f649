import kafkajs from 'kafkajs';
import { afterAll, describe, expect, test } from 'vitest';
import { Deployment } from '@driftline/broker/deployment';
import { compileJava, hasJava } from '@driftline/broker/java';
import { LocalBroker } from '@driftline/broker/local-broker';
import { reportSkip } from '@driftline/broker/test-broker';
import { withAdmin } from '@driftline/broker/topics';

const withJava = hasJava();
if (!withJava) reportSkip('the tests of a create-topic policy', 'Java 17 and Maven');
const broker = withJava
  ? await LocalBroker.start({
      classes: await compileJava('ManagedPolicy.java'),
      settings: { 'create.topic.policy.class.name': 'ManagedPolicy' },
    })
  : undefined;
afterAll(() => broker?.stop());

const ingestAs = (group, ...options) =>
  new Deployment(broker.brokers).run([
    ...['ingest', '--until-end', '--group', group, '--estimates-topic', `${group}.estimates`],
    ...options,
  ]);

/** The settings that a topic has of its own. */
const settingsOf = (name) =>
  withAdmin(broker.brokers, async (admin) => {
    const { resources } = await admin.describeConfigs({
      resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name }],
    });
    return resources[0].configEntries
      .filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG)
      .map(({ configName, configValue }) => `${configName}=${configValue}`)
      .sort();
  });

describe.skipIf(!broker)('a broker with a policy for new topics', () => {
  test.each([
    ['large-segments', 'must be at least 52428800', ['min.compaction.lag.ms=604800000']],
    ['few-settings', 'is not editable', []],
  ])('that wants %s gets the essential settings, and is quoted', async (group, reason, kept) => {
    const { status, stderr } = await ingestAs(group);
    expect(status).toBe(0);
    expect(stderr).toMatch(new RegExp(`${group}.state.* was made without segment.bytes=.*${reason}`));
    expect(await settingsOf(`${group}.state`)).toEqual(['cleanup.policy=compact']);
    expect(await settingsOf(`${group}.estimates`)).toEqual(['cleanup.policy=compact', ...kept]);
  });

  test('that refuses an essential setting is quoted, with the command to run', async () => {
    const { status, stderr } = await ingestAs('no-compaction');
    expect(status).toBe(1);
    expect(stderr).toMatch(/this tier has no compacted topics.* --config cleanup.policy=compact\n$/);
  });

  test('gets no fewer replicas than were asked for', async () => {
    const { status, stderr } = await ingestAs('replicated', '--replicas', '2');
    expect(status).toBe(1);
    expect(stderr).toMatch(/replication factor of 2 cannot be reached/);
  });
});
