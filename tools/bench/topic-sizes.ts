// `npx tsx tools/bench/topic-sizes.ts [COMMAND]`: what `ingest` writes for one partition of 500 symbols with full
// windows, each at one tick a second for six minutes of real time. COMMAND is another build's driftline.js.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deployment } from '@driftline/broker/deployment';
import { logSizes } from '@driftline/broker/log-sizes';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { testBroker } from '@driftline/broker/test-broker';
import { createTopic, eventually } from '@driftline/broker/topics';
import { command } from '@driftline/testing/command';
import { Running } from '@driftline/testing/running';

const [SYMBOLS, WINDOW, SECONDS] = [500, 1440, 360];

const broker = await testBroker("the topics' sizes");
if (!broker) process.exit(1);
const deployment = new Deployment(broker.brokers);
const { group, ticksTopic, stateTopic, estimatesTopic } = deployment;
const ingest = (...options: string[]): Running =>
  new Running(
    spawn(process.execPath, [
      ...[process.argv[2] ?? command, 'ingest', '--brokers', broker.brokers, '--group', group],
      ...[
        '--ticks-topic',
        ticksTopic,
        '--estimates-topic',
        estimatesTopic,
        '--window',
        String(WINDOW),
        ...options,
      ],
    ]),
  );
const sizes = async (): Promise<number[]> => {
  await eventually('the group to catch up', () =>
    deployment.progress().then(({ committed, end }) => committed === end),
  );
  return logSizes(broker.brokers, [ticksTopic, stateTopic, estimatesTopic]);
};

// Compaction is put off, so that the logs' sizes are what was written.
await createTopic(broker.brokers, stateTopic, 1, {
  'cleanup.policy': 'compact',
  'min.compaction.lag.ms': 864e5,
});
const symbols = symbolNames(SYMBOLS);
const history = market({ symbols, spacing: 60_000 })(WINDOW);
await deployment.must(['publish', '-'], ndjson(history));
await ingest('--every', '1y', '--until-end').exited;

const next = market({ symbols, spacing: 1000, seed: 2, after: history.slice(-SYMBOLS) });
const [service, publisher] = [ingest(), deployment.start(['publish', '-'])];
const stream = async (seconds: number): Promise<void> => {
  for (const start = performance.now(), end = start + 1000 * seconds; seconds > 0; seconds--) {
    publisher.child.stdin.write(ndjson(next(1)));
    await sleep(Math.max(end - 1000 * (seconds - 1) - performance.now(), 0));
  }
};
await service.said(/restored/);
await stream(10);
const before = await sizes();
await stream(SECONDS);
const after = await sizes();
await Promise.all([service.stop(), publisher.stop(), broker.stop()]);

for (const [index, topic] of ['ticks', 'state', 'estimates'].entries()) {
  const perTick = (after[index] - before[index]) / (SYMBOLS * SECONDS);
  const hourly = (perTick * 2000 * 3600) / 1e9;
  console.log(
    `${topic}: ${perTick.toFixed(1)} bytes a tick, ${hourly.toFixed(2)} GB an hour for 2,000 symbols`,
  );
}
