import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { LocalBroker } from '@driftline/broker/local-broker';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { choose } from '@driftline/studies/report';
import { quantile } from '@driftline/studies/summary';
import type { Running } from '@driftline/testing/running';

const megabytes = ({ child }: Running): number =>
  Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024);

/** Ingests `before`, restores in a new process, ingests `after`, and compares with one replay of both. */
async function commitAndRestore(
  broker: LocalBroker,
  options: string[],
  before: string[],
  after: string[],
): Promise<string> {
  const deployment = new Deployment(broker.brokers);
  await deployment.must(['publish', '-'], ndjson(before));
  await deployment.must(['ingest', ...options, '--until-end']);
  await deployment.must(['publish', '-'], ndjson(after));
  const restored = deployment.start(['ingest', ...options, '--until-end']);
  if ((await restored.exited) !== 0) throw new Error(restored.log.at(-1));

  const actual = await deployment.estimates();
  const difference = firstDifference(actual, await deployment.replay(ndjson([...before, ...after]), options));
  if (difference) throw new Error(difference);
  const [{ symbols, seconds }] = restored.logged<{ symbols: number; seconds: number }>('restored');
  const { window } = JSON.parse(actual[actual.length - 1]) as { window: { observations: number } };
  return `${symbols} symbols restored in ${seconds} s; ${actual.length} estimates equal replay's, the last on ${window.observations} observations`;
}

/** The median megabytes that a probed process held in each third of its run. */
function heldByThird(running: Running): number[] {
  const held = running.logged<{ held: number }>('memory').map((sample) => sample.held);
  return [0, 1, 2].map((third) => {
    const part = held.slice((third * held.length) / 3, ((third + 1) * held.length) / 3);
    return Math.round(quantile(part, 0.5));
  });
}

/**
 * Sends ten million ticks while the broker freezes and dies, and compares the memory held early and late. Resident
 * peaks are only reported: each restore raises them for a while with fetched buffers that await collection.
 */
async function flatMemory(broker: LocalBroker): Promise<string> {
  const deployment = new Deployment(broker.brokers, 4);
  const next = market({ symbols: symbolNames(100), spacing: 100 });
  const env = { NODE_OPTIONS: `--import ${import.meta.resolve('./memory-probe.js')}` };
  const [publish, ingest] = [deployment.start(['publish', '-'], env), deployment.start(['ingest'], env)];
  const peaks = Array.from({ length: 5 }, () => [0, 0]);
  let sent = 0;
  const sampling = setInterval(() => {
    const peak = peaks[Math.min(Math.floor(sent / 2e6), 4)];
    [publish, ingest].forEach((process, index) => (peak[index] = Math.max(peak[index], megabytes(process))));
  }, 500);

  const freeze = async (): Promise<void> => {
    broker.freeze();
    await sleep(8000);
    broker.thaw();
  };
  const restart = (): Promise<void> => broker.halt('SIGKILL').then(() => broker.resume());
  const faults = new Map([
    [3e6, freeze],
    [5e6, restart],
    [7e6, freeze],
    [85e5, restart],
  ]);
  let fault: Promise<void> | undefined;
  for (; sent < 1e7; sent += 1e4) {
    // The feed goes on pressing while a fault lasts.
    if (faults.has(sent)) fault = Promise.resolve(fault).then(faults.get(sent));
    if (!publish.child.stdin.write(ndjson(next(100)))) await once(publish.child.stdin, 'drain');
  }
  await fault;
  clearInterval(sampling);
  publish.child.stdin.end();
  if ((await publish.exited) !== 0) throw new Error(publish.log.at(-1));
  await deployment.caughtUp(600);
  peaks[4][1] = Math.max(peaks[4][1], megabytes(ingest));
  await ingest.stop();

  const [{ ticks, rejects }] = ingest.logged<{ ticks: number; rejects: number }>('stopped');
  const [publishing, ingesting] = [0, 1].map((index) => peaks.map((peak) => peak[index]));
  const held = [publish, ingest].map(heldByThird);
  const report = `${ticks} ticks counted, ${rejects} rejected; peak MB per two million: publish ${publishing.join(' ')}, ingest ${ingesting.join(' ')}; MB held by third: publish ${held[0].join(' ')}, ingest ${held[1].join(' ')}`;
  if (!held.every(([first, , last]) => last <= 1.25 * first)) throw new Error(`memory grew: ${report}`);
  return report;
}

const checks: Record<string, (broker: LocalBroker) => Promise<string>> = {
  symbols(broker) {
    const next = market({ symbols: symbolNames(10_000), spacing: 864e5 });
    return commitAndRestore(broker, ['--window', '1440', '--every', '1mo'], next(28), next(5));
  },
  window(broker) {
    const next = market({ symbols: ['LONG'], spacing: 60_000 });
    return commitAndRestore(
      broker,
      ['--window', '1000000', '--every', '1mo'],
      next(1_050_000),
      next(100_000),
    );
  },
  memory: flatMemory,
};

/** Runs the named checks, or all, and throws at the first that fails. */
export async function checkScale(names: string[]): Promise<void> {
  const chosen = choose(Object.keys(checks), names);
  const broker = await LocalBroker.start();
  try {
    for (const name of chosen) console.log(`${name}: ${await checks[name](broker)}`);
  } finally {
    await broker.stop();
  }
}
