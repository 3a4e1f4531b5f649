// 1,000 subscribers, one of them stalled, against a bare loop.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { type Race, time } from '../harness.ts';
import type { Order } from '../peers/event-server.ts';

const READERS = 999;
const ESTIMATES = 40;
/** Estimates that only the stalled subscriber asks for, in each of two floods. They wait in the server's store. */
const FLOOD = 20_000;
const [NEWLINE, BRACE] = Buffer.from('\n}');

const open = (url: string): Promise<IncomingMessage> =>
  new Promise((resolve, reject) =>
    get(url, (response) => resolve(response.on('error', () => undefined))).on('error', reject),
  );

/** Calls `onEvent` at the end of each line of JSON, which costs the readers less than it costs the server. */
function countEvents(response: IncomingMessage, onEvent: () => void): void {
  let lastByte = 0;
  response.on('data', (chunk: Buffer) => {
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1))
      if ((chunk[at - 1] ?? lastByte) === BRACE) onEvent();
    lastByte = chunk[chunk.length - 1];
  });
}

async function measure(
  kind: 'driftline' | 'bare',
): Promise<Record<'single' | 'burst' | 'first' | 'second', number[]>> {
  const child = fork(new URL('../peers/event-server.ts', import.meta.url), [kind]);
  const reply = async <Value>(): Promise<Value> => (await once(child, 'message'))[0] as Value;
  const ask = (order: Order): Promise<number> => (child.send(order), reply());
  const url = await reply<string>();

  let awaited = kind === 'bare' ? 0 : READERS; // Driftline starts each reader with the latest estimate
  let onDelivered = (): void => undefined;
  await open(`${url}/v1/stream`); // never read
  for (let reader = 0; reader < READERS; reader++)
    countEvents(await open(`${url}/v1/stream?symbol=A`), () => --awaited === 0 && onDelivered());

  async function deliver(count: number): Promise<void> {
    for (let sent = 0; sent < ESTIMATES; sent += count) {
      awaited += count * READERS;
      await Promise.all([
        new Promise<void>((resolve) => (onDelivered = resolve)),
        ask({ symbol: 'A', count }),
      ]);
    }
  }
  async function flood(): Promise<number[]> {
    for (let sent = 0; sent < FLOOD; sent += 100) await ask({ symbol: 'B', count: 100 });
    return [await ask('weigh')];
  }

  const results = {
    single: await time(() => deliver(1), 5, 1 / ESTIMATES),
    burst: await time(() => deliver(10), 5, 1 / ESTIMATES),
    first: await flood(),
    second: await flood(),
  };
  child.disconnect();
  return results;
}

export default async function* http(): AsyncGenerator<Race> {
  const [ours, bare] = [await measure('driftline'), await measure('bare')];
  const race = (part: keyof typeof ours, work: string, unit: string, target?: number): Race => ({
    work: `1,000 subscribers, one stalled: ${work}`,
    unit,
    ours: ours[part],
    peers: [{ name: 'a bare loop', samples: bare[part] }],
    target,
  });
  yield race('single', 'one estimate at a time', 'ms per estimate', 0.5);
  yield race('burst', 'ten at a time', 'ms per estimate', 0.5);
  yield race('first', '20,000 estimates behind', 'MB held');
  yield race('second', '40,000 estimates behind', 'MB held');
}
