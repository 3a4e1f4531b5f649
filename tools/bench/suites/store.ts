// `asOf` over HTTP, from a store of a million estimates against one of a thousand.
import { join } from 'node:path';
import { httpOptions, serveEstimates } from '@driftline/ingest';
import { sampleEstimate } from '@driftline/samples';
import { parseOptions } from '@driftline/schema';
import { scratchFolder } from '@driftline/testing/command';
import type { Race } from '../harness.ts';

const SYMBOLS = 10;
const REQUESTS = 1000;
const REPEATS = 5;
/** The golden ratio's multiples spread over the whole history, and never repeat. */
const STRIDE = (Math.sqrt(5) - 1) / 2;

/** A server that has just opened a store of `count` estimates. `ask` gives the microseconds of request `number`. */
async function restarted(
  count: number,
): Promise<{ ask(number: number): Promise<number>; close(): Promise<void> }> {
  const store = join(scratchFolder(), 'history.db');
  const options = { ...parseOptions(httpOptions, { port: 0 }), store, storeSize: 1e10 };
  const days = count / SYMBOLS;
  const filling = await serveEstimates(options);
  for (let first = 1; first <= days; first += 100) {
    const estimates = Array.from({ length: 100 * SYMBOLS }, (_, at) =>
      sampleEstimate(`S${at % SYMBOLS}`, first + Math.floor(at / SYMBOLS)),
    );
    // Without curves and models, a million take 3 GB and not 10.
    filling.publish(estimates.map((each) => ({ ...each, curve: null, models: {} })));
  }
  await filling.close();

  const server = await serveEstimates(options);
  async function ask(number: number): Promise<number> {
    const day = 1 + Math.floor(days * ((number * STRIDE) % 1));
    const { symbol, time } = sampleEstimate(`S${number % SYMBOLS}`, day);
    const start = performance.now();
    const json = await (await fetch(`${server.url}/v1/estimates/${symbol}?asOf=${time}`)).text();
    const elapsed = performance.now() - start;
    if (!json.includes(`"sequence":${day},`)) throw new Error(`asOf ${time} gave ${json.slice(0, 100)}`);
    return 1000 * elapsed;
  }
  return { ask, close: () => server.close() };
}

export default async function* store(): AsyncGenerator<Race> {
  const servers = [await restarted(1e6), await restarted(1e3)];
  // The small store is always in memory. The large one goes to the disk for a date that nobody has asked for.
  for (const [dates, isNew] of [
    ['dates asked before', false],
    ['new dates', true],
  ] as const) {
    const samples = servers.map(() => Array<number>(1 + REPEATS).fill(0));
    // They take turns, so that both meet the same machine. The first round warms up.
    for (let round = 0; round <= REPEATS; round++)
      for (let request = 0; request < REQUESTS; request++)
        for (const [at, server] of servers.entries())
          samples[at][round] += (await server.ask(request + (isNew ? round * REQUESTS : 0))) / REQUESTS;
    yield {
      work: `\`asOf\` with a million stored estimates: ${dates}`,
      unit: 'µs a request',
      ours: samples[0].slice(1),
      peers: [{ name: 'with a thousand', samples: samples[1].slice(1) }],
      target: 0.5,
    };
  }
  for (const server of servers) await server.close();
}
