// `ingest` at its defaults, exactly once, on one partition of a local broker that shares the machine. Linux only.
// Quix Streams and Kafka Streams sample and window the same ticks, but publish only a mean and a vol.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { estimatesTopicOptions, readEstimates } from '@driftline/kafka';
import type { Estimate } from '@driftline/rates/record';
import { parseOptions } from '@driftline/schema';
import { hasJava, javaArguments } from '@driftline/broker/java';
import { hasKcat, kcat } from '@driftline/broker/kcat';
import { LocalBroker } from '@driftline/broker/local-broker';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { uniqueName } from '@driftline/broker/test-broker';
import { createTopic } from '@driftline/broker/topics';
import { command, scratchFolder } from '@driftline/testing/command';
import { checkAgreement, peer, type Race } from '../harness.ts';
import { RELEASE, releaseDist } from '../release.ts';
import { type Drain, drain, latency, type Program } from '../topic-race.ts';

const SYMBOLS = symbolNames(100);
/** Forty minutes at ten ticks a second, and a little of the next, so that the last step closes. */
const ROUNDS = 24_100;
const python = process.env.PYTHON ?? 'python3';

const wired =
  (...line: string[]): Program =>
  ({ brokers, input, output, group }) => [...line, brokers, input, output, group, scratchFolder()];
const ingestOf =
  (program: string): Program =>
  ({ brokers, input, output, group }) => [
    ...[process.execPath, program, 'ingest', '--brokers', brokers, '--group', group],
    ...['--ticks-topic', input, '--estimates-topic', output],
  ];
const ingest = ingestOf(command);

/** A new topic of `KEY|VALUE` lines. */
async function topicOf(brokers: string, lines: string[]): Promise<[topic: string, records: number]> {
  const topic = uniqueName('ticks');
  await createTopic(brokers, topic);
  await kcat(brokers, ['-P', '-t', topic, '-K', '|', '-X', 'enable.idempotence=true'], ndjson(lines));
  return [topic, lines.length];
}

const keyed = (ticks: string[], symbols: string[]): string[] =>
  ticks.map((tick, index) => `${symbols[index % symbols.length]}|${tick}`);

/** The same ticks, as ten seconds of one symbol in each record. */
function inArrays(ticks: string[]): string[] {
  return Array.from({ length: ticks.length / 100 }, (_, record) => {
    const symbol = record % 100;
    const first = (record - symbol) * 100 + symbol;
    return `${SYMBOLS[symbol]}|[${Array.from({ length: 100 }, (_, round) => ticks[first + 100 * round]).join()}]`;
  });
}

/** Each symbol's mean level over its first three steps. */
async function means(brokers: string, { output }: Drain): Promise<number[]> {
  const found = new Map<string, number>();
  const options = parseOptions(estimatesTopicOptions, { brokers, estimatesTopic: output });
  for await (const { records } of readEstimates(options, { fromBeginning: true, untilEnd: true })) {
    for (const { symbol, window, level } of records.map(({ json }) => JSON.parse(json) as Estimate))
      if (window.observations === 3) found.set(symbol, level.mean);
  }
  return SYMBOLS.map((symbol) => found.get(symbol) ?? NaN);
}

async function repeated<Result>(times: number, measure: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < times) results.push(await measure());
  return results;
}

async function* throughput(brokers: string): AsyncGenerator<Race> {
  const ticks = market({ symbols: SYMBOLS, spacing: 100 })(ROUNDS);
  const [single, arrays] = [
    await topicOf(brokers, keyed(ticks, SYMBOLS)),
    await topicOf(brokers, inArrays(ticks)),
  ];
  const run = (program: Program, topic = single, times = 3): Promise<Drain[]> =>
    repeated(times, () => drain(program, brokers, ...topic));
  const of = (runs: Drain[], cost: 'wall' | 'cpu' | 'megabytes', per = 1): number[] =>
    runs.map((run) => run[cost] / per);
  const dist = releaseDist();
  const unit = 'µs a tick';

  await run(ingest, single, 1); // warms the broker up
  const ours = await run(ingest);
  for (const [work, topic, own, per] of [
    ['ticks topic to estimates topic, 100 symbols at ten ticks a second', single, ours, 1],
    ['the same, in arrays of 100', arrays, await run(ingest, arrays), 100],
  ] as const) {
    const released = dist ? await run(ingestOf(join(dist, 'driftline.js')), topic) : undefined;
    const peers = [{ name: RELEASE, samples: released && of(released, 'wall', per) }];
    yield { work, unit, ours: of(own, 'wall', per), peers, target: 1 };
  }

  const expected = await means(brokers, ours[0]);
  const hasQuix = spawnSync(python, ['-c', 'import quixstreams, numpy']).status === 0;
  const quix = hasQuix ? await run(wired(python, peer('quix-fold.py')), single, 1) : undefined;
  if (quix) checkAgreement('Quix Streams', await means(brokers, quix[0]), expected, 1e-12);
  const work = 'ticks topic to estimates topic, exactly once';
  yield {
    work,
    unit,
    ours: of(ours, 'wall'),
    peers: [{ name: 'Quix Streams', samples: quix && of(quix, 'wall') }],
    target: 2,
  };

  const streams = await run(
    wired('java', ...(await javaArguments(peer('StreamsFold.java'), [], ['-Xmx512m']))),
    single,
    2,
  );
  checkAgreement('Kafka Streams', await means(brokers, streams[0]), expected, 1e-12);
  for (const [cost, unit] of [
    ['wall', 'µs a tick'],
    ['cpu', 'CPU µs a tick'],
    ['megabytes', 'MB at peak'],
  ] as const)
    yield {
      work,
      unit,
      ours: of(ours, cost),
      peers: [{ name: 'Kafka Streams', samples: of(streams, cost) }],
      target: cost === 'wall' ? 2 : undefined,
    };
}

async function* estimating(brokers: string): AsyncGenerator<Race> {
  const symbols = symbolNames(2);
  const steps = await topicOf(brokers, keyed(market({ symbols, spacing: 864e5 })(3000), symbols));
  const ours = await repeated(2, async () => (await drain(ingest, brokers, ...steps)).wall);
  yield {
    work: 'one tick a step, so an estimate for each, as windows fill to 1,440',
    unit: 'µs an estimate',
    ours,
  };

  const half = Math.round(1e6 / Math.max(...ours) / 2);
  const echo = wired(process.execPath, peer('kafkajs-echo.js'));
  // The two take turns, and the first round only warms the broker up for small transactions.
  const [, ...rounds] = await repeated(4, async () => [
    await latency(ingest, brokers, half),
    await latency(echo, brokers, half),
  ]);
  yield {
    work: `tick to committed estimate at half that load, ${half} a second`,
    unit: 'ms, p99',
    ours: rounds.map(([own]) => own),
    peers: [
      {
        name: 'kafkajs transactional echo',
        samples: rounds.map(([, theirs]) => theirs),
      },
    ],
    // At most 1.5 times the echo's.
    target: 0.67,
  };
}

export default async function* kafka(): AsyncGenerator<Race> {
  if (!hasJava() || !hasKcat() || process.platform !== 'linux')
    return console.error('The Kafka suite is left out: it needs Linux, Java 17, Maven and kcat.');
  const broker = await LocalBroker.start({ jvm: ['-Xmx1g'] });
  try {
    yield* throughput(broker.brokers);
    yield* estimating(broker.brokers);
  } finally {
    await broker.stop();
  }
}
