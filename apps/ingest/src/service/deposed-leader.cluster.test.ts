import { expect, onTestFinished, test } from 'vitest';
import { Deployment } from '@driftline/broker/deployment';
import { LocalBroker } from '@driftline/broker/local-broker';
import { API, BrokerProxy } from '@driftline/broker/proxy';
import { createTopic, eventually } from '@driftline/broker/topics';

test('ingest leaves a deposed leader that goes on answering', async () => {
  const broker = await LocalBroker.start();
  onTestFinished(() => broker.stop());
  const deposed = await BrokerProxy.start(broker.brokers);
  const successor = await BrokerProxy.start(broker.brokers);
  onTestFinished(() => [deposed, successor].forEach((proxy) => proxy.stop()));
  const deployment = new Deployment(broker.brokers);
  await createTopic(broker.brokers, deployment.ticksTopic);

  // Each names itself as the leader, the first in an earlier epoch. Three lists of replicas follow the epoch.
  deposed.onReply = (reply, api) => {
    if (api === API.metadata && reply.includes(deployment.ticksTopic))
      reply.writeInt32BE(-1, reply.length - 24);
  };
  const fetchesTicks = (request, api) => api === API.fetch && request.includes(deployment.ticksTopic);
  let [isReading, hasMoved] = [false, false];
  deposed.onRequest = (request, api) => void (isReading ||= fetchesTicks(request, api));
  successor.onRequest = (request, api) =>
    isReading ? void (hasMoved ||= fetchesTicks(request, api)) : 'cut';

  const service = deployment.start(['ingest', '--brokers', `${deposed.brokers},${successor.brokers}`]);
  await eventually('a fetch from the successor', () => hasMoved, 45);
  expect(await service.stop()).toBe(0);
  expect(service.logged('restored')).toHaveLength(1);
});
