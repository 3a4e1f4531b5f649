import { join } from 'node:path';
import {
  estimatesFromKafka,
  estimatesOverHttp,
  fetchConfig,
  fetchEstimate,
  fetchRun,
  historyOverHttp,
  toAlerts,
} from '@driftline/client';
import { testBroker, uniqueName } from '@driftline/broker/test-broker';
import { createTopic, eventually, produce, withAdmin } from '@driftline/broker/topics';
import { runCommand, scratchFolder } from '@driftline/testing/command';
import { sampleEstimate } from '@driftline/samples';
import { startServing } from '@driftline/testing/serving';
import { lastValueFrom, tap, toArray } from 'rxjs';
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

async function serve(topic, port = '0', ...more) {
  const server = await startServing([
    'serve',
    '--brokers',
    broker.brokers,
    '--estimates-topic',
    topic,
    '--port',
    port,
    ...more,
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

const ready = ({ url }) => eventually('readiness', async () => (await fetch(`${url}/readyz`)).ok);
const received = async ({ url }) =>
  Number(/^driftline_estimates_received_total (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())[1]);
const historyOf = (server, symbol) => lastValueFrom(historyOverHttp(server, symbol).pipe(toArray()));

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

  it('with a store, reads only what is new after a kill, and all of a topic that was made anew', async () => {
    const topic = await newTopic(10);
    const store = ['--store', join(scratchFolder(), 'history.db')];
    const first = await serve(topic, '0', ...store);
    const { port } = new URL(first.url);
    await ready(first);
    await first.stop('SIGKILL');

    await publish(topic, 11, 12);
    const second = await serve(topic, port, ...store);
    await ready(second);
    expect(await received(second)).toBe(2 * symbols.length);
    expect(await historyOf(second, 'A')).toEqual(range(1, 12).map((day) => sampleEstimate('A', day)));
    expect(await fetchRun(second)).toMatchObject({
      state: 'stalled',
      sources: [{ kind: 'topic', name: topic }],
    });
    const client = record(estimatesOverHttp, { url: second.url, from: 'beginning', symbols: ['A'] });
    await client.reaches(12);
    await second.stop('SIGKILL');

    // The new topic is longer than the old, so every stored offset and the client's cursor lie within it.
    await withAdmin(broker.brokers, (admin) => admin.deleteTopics({ topics: [topic] }));
    await eventually('the new topic', () =>
      createTopic(broker.brokers, topic, 3).then(
        () => true,
        () => false,
      ),
    );
    await publish(topic, 5, 30);
    const third = await serve(topic, port, ...store);
    await client.reaches(30);
    expect(await received(third)).toBe(26 * symbols.length);
    expect((await historyOf(third, 'A')).map(({ sequence }) => sequence)).toEqual(range(1, 30));
    expect(client.sequences.A.slice(12)).toEqual(range(1, 30));
  });

  it('learns the options behind a config from ingest, and says when it has not got them', async () => {
    const group = uniqueName('options');
    const [ticks, estimates] = [`${group}.ticks`, `${group}.estimates`];
    await createTopic(broker.brokers, ticks, 1);
    const { stdout } = await runCommand(['simulate', '--steps', '30']);
    await produce(
      broker.brokers,
      ticks,
      stdout
        .trim()
        .split('\n')
        .map((value) => ({ key: 'SIM', value })),
    );
    const topics = ['--group', group, '--ticks-topic', ticks, '--estimates-topic', estimates];
    await runCommand(['ingest', '--brokers', broker.brokers, ...topics, '--half-life', '1y', '--until-end']);
    await publish(estimates, 1, 1);

    const server = await serve(estimates);
    await ready(server);
    const { config } = await fetchEstimate(server, 'SIM');
    expect((await fetchConfig(server, config)).options).toEqual({ halfLife: '1y' });
    await expect(fetchConfig(server, sampleEstimate('A', 1).config)).rejects.toThrow(
      'has not got the options',
    );
  });

  it('refuses to be open to other machines without a token', async () => {
    const { status, stderr } = await runCommand(['serve', '--brokers', broker.brokers, '--host', '0.0.0.0']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('needs a token')]);
  });
});
