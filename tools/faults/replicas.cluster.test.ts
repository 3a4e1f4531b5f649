import { afterAll, expect, test } from 'vitest';
import { Deployment } from '@driftline/broker/deployment';
import { LocalCluster } from '@driftline/broker/local-cluster';
import { createTopic, withAdmin } from '@driftline/broker/topics';

const cluster = await LocalCluster.start({
  settings: { 'default.replication.factor': 1, 'min.insync.replicas': 1 },
});
const { brokers } = cluster;
afterAll(() => cluster.stop());

/** The numbers of replicas among a group's topics. */
const replicasOf = ({ group }) =>
  withAdmin(brokers, async (admin) => {
    const { topics } = await admin.fetchTopicMetadata();
    const own = topics.filter(({ name }) => name.startsWith(group));
    return own.map(({ partitions }) => partitions[0].replicas.length).sort();
  });

test('where the default is one replica, our topics get three', async () => {
  const deployment = new Deployment(brokers);
  const { stderr } = await deployment.must(['ingest', '--until-end']);
  expect(await replicasOf(deployment)).toEqual([3, 3, 3, 3, 3, 3]);
  expect(stderr).not.toContain('replica');
});

test('--replicas sets their number, and a state topic that has one is named', async () => {
  const deployment = new Deployment(brokers);
  await createTopic(brokers, deployment.stateTopic, 1, { 'cleanup.policy': 'compact' });
  const { stderr } = await deployment.must(['ingest', '--until-end', '--replicas', '2']);
  expect(await replicasOf(deployment)).toEqual([1, 2, 2, 2, 2, 2]);
  expect(stderr).toMatch(/\.state\S* has one replica/);
});
