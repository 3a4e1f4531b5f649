import { afterAll, describe, expect, test } from 'vitest';
import { Deployment, firstDifference } from '@driftline/broker/deployment';
import { market, ndjson } from '@driftline/broker/market';
import { testBroker } from '@driftline/broker/test-broker';
import { createTopic, eventually, produce } from '@driftline/broker/topics';

const broker = await testBroker('the tests of baskets on Kafka');
afterAll(() => broker?.stop());

const MEMBERS = ['US2Y', 'US5Y', 'US10Y', 'US30Y'];
const PLAIN = ['--every', 'step', '--only', 'vol,basket'];
const OPTIONS = [...PLAIN, '--basket', `UST=${MEMBERS.join()}`, '--basket', '2s10s=US10Y:1,US2Y:-1'];
const symbolOf = (line) => JSON.parse(line).symbol;

/** Each member on a partition of its own, and one member's whole history after another's. */
async function send({ brokers, ticksTopic }, ticks) {
  for (const [partition, key] of MEMBERS.entries()) {
    const own = ticks.filter((tick) => symbolOf(tick) === key);
    if (own.length)
      await produce(
        brokers,
        ticksTopic,
        own.map((value) => ({ key, value, partition })),
      );
  }
}

async function open() {
  const deployment = new Deployment(broker.brokers, MEMBERS.length);
  await createTopic(broker.brokers, deployment.ticksTopic, MEMBERS.length);
  return { deployment, next: market({ symbols: MEMBERS, spacing: 864e5 }) };
}

describe.skipIf(!broker).concurrent('baskets on Kafka', () => {
  test("members on four partitions, two processes and a kill give replay's bytes, as does a member that stops", async () => {
    const { deployment, next } = await open();
    const [history, live] = [next(120), next(30)];
    const last = next(30).filter((tick) => symbolOf(tick) !== 'US2Y');
    await send(deployment, history);
    const start = () => deployment.start(['ingest', ...OPTIONS, '--session-timeout', '6s']);
    const [doomed, survivor] = [start(), start()];
    await eventually('a first commit', async () => (await deployment.progress()).committed > 0);
    await send(deployment, live);
    await doomed.stop('SIGKILL');
    await send(deployment, last);

    const expected = await deployment.replay(ndjson([...history, ...live, ...last]), OPTIONS);
    expect(expected.filter((line) => line.includes('silent-member'))).toHaveLength(2 * 18);
    await deployment.caughtUp();
    await eventually(
      'the silent steps',
      async () => (await deployment.estimates()).length >= expected.length,
    );
    expect(await survivor.stop()).toBe(0);
    expect(firstDifference(await deployment.estimates(), expected)).toBeUndefined();
  });

  test("one that is added to a group starts from its members' rows, and --until-end waits for it", async () => {
    const { deployment, next } = await open();
    const history = next(100);
    const live = [...next(5), ...next(20).filter((tick) => symbolOf(tick) !== 'US5Y')];
    await send(deployment, history);
    await deployment.must(['ingest', ...PLAIN, '--until-end']);
    await send(deployment, live);
    await deployment.must(['ingest', ...OPTIONS, '--until-end']);

    const since = JSON.parse(live[0]).time;
    const ofBaskets = (lines) =>
      lines
        .map((line) => JSON.parse(line))
        .filter(({ symbol, time }) => !MEMBERS.includes(symbol) && Date.parse(time) >= since)
        .map((estimate) => JSON.stringify({ ...estimate, sequence: 0 }));
    const expected = ofBaskets(await deployment.replay(ndjson([...history, ...live]), OPTIONS));
    expect(expected).toHaveLength(25 + 5 + 8);
    expect(firstDifference(ofBaskets(await deployment.estimates()), expected)).toBeUndefined();
  });
});
