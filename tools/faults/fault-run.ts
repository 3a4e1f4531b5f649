import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { readWithJava } from '@driftline/broker/java';
import { readWithKcat, startKcatProducer } from '@driftline/broker/kcat';
import { LocalCluster } from '@driftline/broker/local-cluster';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { createTopic, eventually } from '@driftline/broker/topics';
import { randomLcg } from 'd3-random';
import { type FaultKind, Fleet } from './fleet.ts';

const PARTITIONS = 4;
/** A short window, so that state is deleted as well as written. */
const OPTIONS = ['--window', '50', '--every', 'step'];
/** A hung broker can hold one producer back for hundreds of the feed's hurried steps, which is no silence. */
const BASKETS = ['--basket', 'DAILY=D0,D1,D2,D3', '--basket', 'FLY=I0:-1,I4:2,I5:-1', '--grace', '1000'];
/** In days: between the daily symbols' jumps, which raise alerts, and between the calendar's events. */
const [JUMP_EVERY, EVENT_EVERY] = [30, 11];
/** After their history, these symbols come from librdkafka, which hashes most of them to other partitions than ours. */
const FROM_KCAT = ['D2', 'D3', 'I4', 'I5', 'I6', 'I7'];
/** The rounds of the feed that are history. */
const HISTORY = 40;

export interface FaultPlan {
  faults: FaultKind[];
  seed: number;
  brokers: 1 | 3;
}

export interface FaultReport {
  ticks: number;
  estimates: number;
  /** The estimates that have a forecast, and the alerts in all: equal bytes say nothing of a filter that stayed silent. */
  forecasts: number;
  alerts: number;
  deadLetters: number;
  /** The records of the routed topic, which carry ticks that came on another partition than their symbol's. */
  routed: number;
  restores: number;
  /** How many times a process found that another had taken its partition. */
  fenced: number;
  /** How what Java's consumer or `tail` read differs from `replay`, if it does. */
  difference?: string;
}

/** Daily and intraday symbols side by side. Now and then an old tick comes again, to be rejected as late. */
function mixedFeed(seed: number): () => string[] {
  const daily = market({ symbols: symbolNames(4, 'D'), spacing: 864e5, seed });
  const intraday = market({ symbols: symbolNames(8, 'I'), spacing: 5000, seed: seed + 1 });
  let first: string | undefined;
  let round = 0;
  let day = 0;
  const nextDay = (): string[] => {
    const jumps = Math.floor(++day / JUMP_EVERY);
    return daily(1).map((line) => {
      const tick = JSON.parse(line) as { rate: number };
      return JSON.stringify({ ...tick, rate: tick.rate + 2 * (jumps % 2) });
    });
  };
  return () => {
    const ticks = [...intraday(2), ...(++round % 4 === 0 ? nextDay() : [])];
    first ??= ticks[0];
    return round % 50 === 0 ? [...ticks, first] : ticks;
  };
}

/** Events from the feed's first day: meetings for every symbol, and each fifth time a roll for one. */
function calendar(): string {
  const rows = Array.from({ length: 1000 }, (_, index) => {
    const date = new Date(Date.UTC(2020, 0, 1 + index * EVENT_EVERY)).toISOString().slice(0, 10);
    return index % 5 === 4 ? `${date},roll,D0` : `${date},meeting,`;
  });
  return ['date,kind,symbol', ...rows].join('\n');
}

/**
 * Streams ticks through `publish`, kcat and a fleet of `ingest` processes while faults strike, then compares the committed
 * estimates with `replay`'s. The seed fixes the ticks, the victims and the pauses; the scheduler does the rest.
 */
export async function faultRun(
  { faults, seed, brokers: size }: FaultPlan,
  onFault?: (kind: FaultKind, index: number) => void,
): Promise<FaultReport> {
  const random = randomLcg(seed);
  const folder = await mkdtemp(join(tmpdir(), 'driftline-faults-'));
  const events = join(folder, 'events.csv');
  await writeFile(events, calendar());
  const options = [...OPTIONS, ...BASKETS, '--events', events];
  const cluster = await LocalCluster.start({ size, settings: { 'log.cleaner.backoff.ms': 500 } });
  const { brokers } = cluster;
  const deployment = new Deployment(brokers, PARTITIONS);
  const fleet = new Fleet(deployment, cluster, options, random);
  const eager = { 'cleanup.policy': 'compact', 'segment.ms': 2000, 'min.cleanable.dirty.ratio': 0.01 };
  await createTopic(brokers, deployment.stateTopic, PARTITIONS, eager);

  const next = mixedFeed(seed);
  const ticks = Array.from({ length: HISTORY }, next).flat();
  await deployment.must(['publish', '-'], ndjson(ticks));
  const publisher = deployment.start(['publish', '-', '--ticks-per-record', '3']);
  const kcat = startKcatProducer(brokers, deployment.ticksTopic);
  const producers = [publisher, kcat];
  for (const { child } of producers) child.stdin.on('error', () => undefined); // its log says why it ended
  const checkProducers = (): void => {
    const failed = producers.find(({ child }) => child.exitCode);
    if (failed) throw new Error(`${failed.child.spawnargs.join(' ')} failed`);
  };
  // Fast around each fault and ever slower after it, so that a slow machine is not given more to do.
  let [beats, hurryUntil, due] = [0, 0, 0];
  const feeding = setInterval(() => {
    if (++beats > hurryUntil && beats < due) return;
    due = beats + Math.max(10, (beats - hurryUntil) / 8);
    for (const tick of next()) {
      const { symbol } = JSON.parse(tick) as { symbol: string };
      ticks.push(tick);
      if (FROM_KCAT.includes(symbol)) kcat.child.stdin.write(`${symbol}|${tick}\n`);
      else publisher.child.stdin.write(`${tick}\n`);
    }
  }, 50);

  try {
    fleet.add();
    fleet.add();
    for (const [index, kind] of faults.entries()) {
      const { committed } = await eventually('the broker', () => deployment.progress());
      await eventually(
        'progress since the last fault',
        async () => (await deployment.progress()).committed > committed,
      );
      hurryUntil = beats + 60;
      await sleep(200 + 1000 * random());
      onFault?.(kind, index);
      await fleet.inflict(kind);
      checkProducers();
    }
    clearInterval(feeding);
    for (const { child } of producers) child.stdin.end();
    await Promise.all(producers.map(({ exited }) => exited));
    checkProducers();
    await deployment.caughtUp();
    await fleet.removeAll('SIGTERM');

    const late = ticks.length - new Set(ticks).size;
    const expected = await deployment.replay(ndjson(ticks), options);
    const [actual, letters, ours, routed] = await Promise.all([
      readWithJava(brokers, deployment.estimatesTopic, expected.length),
      readWithJava(brokers, deployment.rejectsTopic, late),
      deployment.estimates(),
      readWithKcat(brokers, deployment.routedTopic),
    ]);
    const miscount = letters.length === late ? undefined : `${letters.length} dead letters, not ${late}`;
    const log = fleet.all.flatMap((process) => process.log);
    const estimates = actual.map((line) => JSON.parse(line) as { forecast: unknown; alerts: unknown[] });
    return {
      ticks: ticks.length,
      estimates: estimates.length,
      forecasts: estimates.filter(({ forecast }) => forecast).length,
      alerts: estimates.flatMap(({ alerts }) => alerts).length,
      deadLetters: letters.length,
      routed: routed.length,
      restores: log.filter((line) => line.includes('"restored"')).length,
      fenced: log.filter((line) => line.includes('another process took')).length,
      difference: firstDifference(actual, expected) ?? firstDifference(ours, expected) ?? miscount,
    };
  } catch (error) {
    for (const { log } of [...producers, ...fleet.all.slice(-3)])
      console.error(`${log.slice(-15).join('\n')}\n`);
    throw error;
  } finally {
    clearInterval(feeding);
    await Promise.all([...producers, ...fleet.all].map((process) => process.stop('SIGKILL')));
    await cluster.stop();
    await rm(folder, { recursive: true });
  }
}
