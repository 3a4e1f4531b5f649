import { estimatesFromKafka, estimatesOverHttp, toAlerts } from '@driftline/client';
import { testBroker, uniqueName } from '@driftline/broker/test-broker';
import { createTopic, eventually, produce } from '@driftline/broker/topics';
import { runCommand } from '@driftline/testing/command';
import { sampleEstimate } from '@driftline/samples';
import { startServing } from '@driftline/testing/serving';
import { tap } from 'rxjs';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';

const broker = await testBroker('the tests of serve');
afterAll(() => broker?.stop());

const symbols = ['A', 'B', 'C', 'D', 'E'];
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

function publish(topic, first, last) {
  const estimates = range(first, last).flatMap((sequence) =>
    symbols.map((symbol) => sampleEstimate(symbol, sequence)),
  );
  return produce(
    broker.brokers,
    topic,
    estimates.map((each) => ({ key: each.symbol, value: JSON.stringify(each) })),
  );
}

async function newTopic(last) {
  const topic = uniqueName('estimates');
  await createTopic(broker.brokers, topic, 3);
  await publish(topic, 1, last);
  return topic;
}

async function serve(topic, port = '0') {
  const server = await startServing([
    'serve',
    '--brokers',
    broker.brokers,
    '--estimates-topic',
    topic,
    '--port',
    port,
  ]);
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

/** Each symbol's sequence numbers as they arrive, and the gaps. */
function record(open, options) {
  const [sequences, gaps] = [{}, []];
  const subscription = open({ ...options, onGap: ({ reason }) => gaps.push(reason) }).subscribe(
    ({ symbol, sequence }) => (sequences[symbol] ??= []).push(sequence),
  );
  onTestFinished(() => subscription.unsubscribe());
  const reaches = (last) =>
    eventually(`estimate ${last}`, () =>
      (options.symbols ?? symbols).every((symbol) => sequences[symbol]?.at(-1) === last),
    );
  return { sequences, gaps, reaches };
}

const each = (sequences) => Object.fromEntries(symbols.map((symbol) => [symbol, sequences]));

describe.skipIf(!broker)('serve, on a broker', () => {
  it('gives a client every estimate once and in order across a kill and a restart', async () => {
    const topic = await newTopic(20);
    const first = await serve(topic);
    const client = record(estimatesOverHttp, { url: first.url });
    await client.reaches(20);

    await Promise.all([publish(topic, 21, 100), client.reaches(100).then(() => first.stop('SIGKILL'))]);
    await publish(topic, 101, 200);
    const second = await serve(topic, new URL(first.url).port);
    await publish(topic, 201, 220);
    await client.reaches(220);
    expect([client.sequences, client.gaps]).toEqual([each(range(20, 220)), []]);
    expect(await second.stop('SIGTERM')).toBe(0);
  });

  it('skips and counts records that are not estimates, which the Kafka client reports', async () => {
    const estimatesTopic = await newTopic(3);
    const { url } = await serve(estimatesTopic);
    const source = { brokers: broker.brokers, estimatesTopic };
    const latest = record(estimatesFromKafka, { ...source, symbols: ['B'] });
    const all = record(estimatesFromKafka, { ...source, from: 'beginning' });
    await Promise.all([latest.reaches(3), all.reaches(3)]);

    await produce(
      broker.brokers,
      estimatesTopic,
      ['{', '{"symbol":"B"}', null].map((value) => ({ key: 'B', value })),
    );
    await publish(estimatesTopic, 4, 4);
    await Promise.all([latest.reaches(4), all.reaches(4), record(estimatesOverHttp, { url }).reaches(4)]);
    expect([latest.sequences, latest.gaps]).toEqual([{ B: [3, 4] }, ['unreadable', 'unreadable']]);
    expect(all.sequences).toEqual(each([1, 2, 3, 4]));
    expect(await (await fetch(`${url}/metrics`)).text()).toContain('\ndriftline_records_skipped_total 2\n');
  });

  it('takes the alerts that a topic already holds for old ones, and loses no new one in a restart', async () => {
    const estimatesTopic = uniqueName('estimates');
    await createTopic(broker.brokers, estimatesTopic, 1);
    const raise = (sequence) => {
      const estimate = sampleEstimate('A', sequence);
      const alerts = [{ kind: 'vol-up', time: estimate.time, message: String(sequence) }];
      return produce(broker.brokers, estimatesTopic, [
        { key: 'A', value: JSON.stringify({ ...estimate, alerts }) },
      ]);
    };
    await raise(1);
    await raise(2);
    const first = await serve(estimatesTopic);
    const kafka = { brokers: broker.brokers, estimatesTopic };
    const sources = [
      estimatesOverHttp({ url: first.url }),
      estimatesFromKafka(kafka),
      estimatesFromKafka({ ...kafka, from: 'beginning' }),
    ];
    let started = 0;
    const heard = sources.map((source) => {
      const messages = [];
      const subscription = source
        .pipe(
          tap(({ sequence }) => sequence === 2 && started++),
          toAlerts(),
        )
        .subscribe(({ message }) => messages.push(message));
      onTestFinished(() => subscription.unsubscribe());
      return messages;
    });
    await eventually('the subscriptions', () => started === 3);
    const count = async () =>
      /kind="vol-up"} (\d+)/.exec(await (await fetch(`${first.url}/metrics`)).text())[1];
    expect(await count()).toBe('0');
    await raise(3);
    await expect.poll(count, { timeout: 30_000 }).toBe('1');

    await first.stop('SIGKILL');
    await raise(4);
    await raise(5);
    await serve(estimatesTopic, new URL(first.url).port);
    await expect.poll(() => heard.map(String), { timeout: 30_000 }).toEqual(['3,4,5', '3,4,5', '1,2,3,4,5']);
  });

  it('refuses to be open to other machines without a token', async () => {
    const { status, stderr } = await runCommand(['serve', '--brokers', broker.brokers, '--host', '0.0.0.0']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('needs a token')]);
  });
});
