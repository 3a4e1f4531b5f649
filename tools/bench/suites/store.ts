// `asOf` over HTTP, from a store of a million estimates against one of a thousand.
import { join } from 'node:path';
import { httpOptions, serveEstimates } from '@driftline/ingest';
import { sampleEstimate } from '@driftline/samples';
import { parseOptions } from '@driftline/schema';
import { scratchFolder } from '@driftline/testing/command';
import { type Race, time } from '../harness.ts';

const SYMBOLS = 10;
const REQUESTS = 1000;
/** The golden ratio's multiples spread over the whole history, and never repeat. */
const STRIDE = (Math.sqrt(5) - 1) / 2;

async function measure(count: number): Promise<{ asOf: number[]; restart: number[] }> {
  const options = {
    ...parseOptions(httpOptions, { port: 0 }),
    store: join(scratchFolder(), 'history.db'),
    storeSize: 1e10,
  };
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

  const restart = await time(async () => {
    const server = await serveEstimates(options);
    await (await fetch(`${server.url}/v1/symbols`)).json();
    await server.close();
  });

  const server = await serveEstimates(options);
  let asked = 0;
  async function ask(): Promise<void> {
    for (let request = 0; request < REQUESTS; request++) {
      const { symbol, time: asOf } = sampleEstimate(
        `S${asked % SYMBOLS}`,
        1 + Math.floor(days * ((++asked * STRIDE) % 1)),
      );
      const answer = (await (await fetch(`${server.url}/v1/estimates/${symbol}?asOf=${asOf}`)).json()) as {
        time: string;
      };
      if (answer.time !== asOf) throw new Error(`asOf ${asOf} gave ${answer.time}`);
    }
  }
  await ask();
  const asOf = await time(ask, 5, 1000 / REQUESTS);
  await server.close();
  return { asOf, restart };
}

export default async function* store(): AsyncGenerator<Race> {
  const [few, many] = [await measure(1e3), await measure(1e6)];
  const among = (part: keyof typeof few): Pick<Race, 'ours' | 'peers'> => ({
    ours: many[part],
    peers: [{ name: 'with a thousand', samples: few[part] }],
  });
  yield {
    work: '`asOf` over HTTP, with a million stored estimates',
    unit: 'µs a request',
    ...among('asOf'),
    target: 0.5,
  };
  yield { work: 'open that store, list its symbols and close it', unit: 'ms', ...among('restart') };
}
