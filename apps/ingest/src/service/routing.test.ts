import { afterAll, describe, expect, test } from 'vitest';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { hasKcat, kcat, readWithKcat } from '@driftline/broker/kcat';
import { market, ndjson, symbolNames } from '@driftline/broker/market';
import { reportSkip, testBroker } from '@driftline/broker/test-broker';
import { createTopic, eventually, produce } from '@driftline/broker/topics';

const withKcat = hasKcat();
if (!withKcat) reportSkip('the tests of routing', 'kcat');
const broker = withKcat ? await testBroker('the tests of routing') : undefined;
afterAll(() => broker?.stop());
const brokers = broker?.brokers;

/** An estimate for each daily tick, and a cheap one. */
const OPTIONS = ['--every', 'step', '--only', 'vol'];
const daily = (count) => market({ symbols: symbolNames(count), spacing: 864e5 });
const symbolOf = (tick) => JSON.parse(tick).symbol;

async function withTopic(partitions) {
  const deployment = new Deployment(brokers, partitions);
  await createTopic(brokers, deployment.ticksTopic, partitions);
  return deployment;
}

/** As librdkafka sends them by default. */
const sendWithKcat = ({ ticksTopic }, ticks) =>
  kcat(
    brokers,
    ['-P', '-t', ticksTopic, '-K', '|'],
    ndjson(ticks.map((tick) => `${symbolOf(tick)}|${tick}`)),
  );

const sendTo = ({ ticksTopic }, partition, ticks, key = symbolOf) =>
  produce(
    brokers,
    ticksTopic,
    ticks.map((value) => ({ key: key(value), value, partition })),
  );

const ingest = (deployment, options = OPTIONS) => deployment.must(['ingest', ...options, '--until-end']);

async function expectReplayOf(deployment, ticks, options = OPTIONS) {
  const [actual, expected, letters] = await Promise.all([
    readWithKcat(brokers, deployment.estimatesTopic),
    deployment.replay(ndjson(ticks), options),
    readWithKcat(brokers, deployment.rejectsTopic),
  ]);
  expect(letters.slice(0, 3)).toEqual([]);
  const payloads = actual.map(({ payload }) => payload);
  expect(firstDifference(payloads, expected)).toBeUndefined();
}

describe.skipIf(!broker)('ticks on several partitions', () => {
  test('history by publish and live ticks from librdkafka make one series, as a backlog and live', async () => {
    const deployment = await withTopic(4);
    const next = daily(8);
    const [history, backlog, live, filled, last] = [next(60), next(60), next(10), next(10), next(10)];
    await deployment.must(['publish', '-'], ndjson(history));
    await sendWithKcat(deployment, backlog);
    const service = deployment.start(['ingest', ...OPTIONS]);
    await deployment.caughtUp();
    await sendWithKcat(deployment, live);
    await deployment.caughtUp();
    expect(await service.stop()).toBe(0);

    await deployment.must(['publish', '-'], ndjson(filled));
    await sendWithKcat(deployment, last);
    await ingest(deployment);
    await expectReplayOf(deployment, [...history, ...backlog, ...live, ...filled, ...last]);
    expect((await readWithKcat(brokers, deployment.routedTopic)).length).toBeGreaterThan(0);
    const { length } = await readWithKcat(brokers, deployment.ticksTopic);
    expect(length).toBe(8 + backlog.length + live.length + 8 + last.length);
  });

  test('a backlog is taken in order of time, whatever order it was sent in, and owners stay', async () => {
    const deployment = await withTopic(3);
    const claims = `${deployment.group}.symbols`;
    await createTopic(brokers, claims, 1, { 'retention.ms': -1 });
    await produce(brokers, claims, [{ key: '"R0"', value: '{"version":1,"partition":1}' }]);
    const ticks = daily(3)(90);
    const third = (remainder) => ticks.filter((_, index) => Math.floor(index / 3) % 3 === remainder);
    await sendTo(deployment, 0, third(2));
    await sendTo(deployment, 2, third(1));
    await sendTo(
      deployment,
      1,
      third(0).filter((tick) => symbolOf(tick) !== 'R0'),
    );
    await ingest(deployment);
    const sent = ticks.filter((tick, index) => symbolOf(tick) !== 'R0' || Math.floor(index / 3) % 3 > 0);
    await expectReplayOf(deployment, sent);
    const estimates = await readWithKcat(brokers, deployment.estimatesTopic);
    expect(new Set(estimates.flatMap(({ key, partition }) => (key === 'R0' ? partition : [])))).toEqual(
      new Set([1]),
    );
  });

  test('records without a key are routed, and one that comes too late says that it had none', async () => {
    const deployment = await withTopic(4);
    const ticks = daily(8)(120);
    const service = deployment.start(['ingest', ...OPTIONS]);
    await eventually('the start', () => service.logged('restored').length === 4);
    const spread = ['-X', 'sticky.partitioning.linger.ms=0'];
    await kcat(brokers, ['-P', '-t', deployment.ticksTopic, ...spread], ndjson(ticks));
    await deployment.caughtUp();
    await expectReplayOf(deployment, ticks);

    const quotes = market({ symbols: ['M'], spacing: 10_000 })(600);
    const [overtaken] = quotes.splice(300, 1);
    await sendTo(deployment, 0, quotes);
    await deployment.caughtUp();
    for (const partition of [0, 1]) await sendTo(deployment, partition, [overtaken], () => null);
    await deployment.caughtUp();
    expect(await service.stop()).toBe(0);
    const letters = await readWithKcat(brokers, deployment.rejectsTopic);
    expect(letters.map(({ headers }) => headers.join(' '))).toEqual(
      Array(2).fill(expect.stringMatching(/late .*its record has no key/)),
    );
  });

  test('records without a key wait for the other partitions, though their symbol has kept to one so far', async () => {
    const deployment = await withTopic(2);
    const options = ['--only', 'vol', '--every', 'step'];
    const next = market({ symbols: ['M'], spacing: 20_000 });
    const [keyed, keyless] = [next(60), next(60)];
    const service = deployment.start(['ingest', ...options]);
    // In two parts, since the ticks after a new symbol's first may wait in any case.
    for (const part of [keyed.slice(0, 30), keyed.slice(30)]) {
      await sendTo(deployment, 0, part);
      await deployment.caughtUp();
    }
    const spread = keyless.map((value, index) => ({ value, partition: index % 2 }));
    await produce(brokers, deployment.ticksTopic, spread);
    await deployment.caughtUp();
    expect(await service.stop()).toBe(0);
    await expectReplayOf(deployment, [...keyed, ...keyless], options);
  });

  test('quotes with one side keep their mids through routing, and through the journal after a kill', async () => {
    const deployment = await withTopic(2);
    const options = ['--only', 'vol', '--every', 'step', '--keep-prints'];
    const quotes = market({ symbols: ['Q'], spacing: 20_000 })(120).map((tick, index) => {
      const { rate, ...rest } = JSON.parse(tick);
      const [bid, ask] = [{ bid: rate - 0.01 }, { ask: rate + 0.01 }];
      return JSON.stringify({ ...rest, ...(index === 0 ? { ...bid, ...ask } : index % 2 ? bid : ask) });
    });
    const service = deployment.start(['ingest', ...options, '--session-timeout', '2s']);
    for (const [partition, from, to] of [
      [0, 0, 90],
      [1, 90, 93],
      [1, 93, 96],
    ]) {
      await sendTo(deployment, partition, quotes.slice(from, to));
      await deployment.caughtUp();
    }
    await service.stop('SIGKILL');
    const stored = await readWithKcat(brokers, deployment.stateTopic);
    expect(stored.some(({ key }) => key.includes('journal'))).toBe(true);
    await sendTo(deployment, 1, quotes.slice(96));
    await ingest(deployment, options);
    await expectReplayOf(deployment, quotes, options);
  });

  test('a merge that a kill cuts short goes on where it was', async () => {
    const deployment = await withTopic(2);
    const ticks = daily(1)(3000);
    const options = ['--every', 'step', '--only', 'curve', '--window', '100'];
    const arrays = (parity) => [`[${ticks.filter((_, index) => index % 2 === parity).join()}]`];
    for (const partition of [1, 0]) await sendTo(deployment, partition, arrays(partition), () => 'R0');
    const service = deployment.start(['ingest', ...options, '--session-timeout', '2s']);
    const first = ['-C', '-t', deployment.estimatesTopic, '-c', '1'];
    await eventually('an estimate', () => kcat(brokers, first));
    await service.stop('SIGKILL');
    const positions = await readWithKcat(brokers, deployment.stateTopic);
    expect(positions.some(({ payload }) => payload?.includes('"merging"'))).toBe(true);
    await ingest(deployment, options);
    await expectReplayOf(deployment, ticks, options);
  });
});
