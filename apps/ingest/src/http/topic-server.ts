import { type ConfigOptions, configOptionsSchema, parseEstimate } from '@driftline/client';
import {
  type Bookmark,
  type EstimateRecord,
  type EstimatesTopicOptions,
  readEstimates,
} from '@driftline/kafka';
import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { Counter, Registry } from 'prom-client';
import { runRecord } from '../run-log.ts';
import { tellLoss, tellTrouble } from '../service/trouble.ts';
import type { StoreOptions } from '../store/options.ts';
import { serveEstimates } from './estimate-server.ts';
import type { HttpOptions } from './options.ts';

/** Further records that are not estimates are only counted. */
const MAX_WARNINGS = 10;

/** Anyone may write to the topic, so a header that is not what `ingest` writes counts as none. */
function optionsIn(record?: EstimateRecord): ConfigOptions | undefined {
  try {
    return configOptionsSchema.parse(JSON.parse(record?.options() ?? ''));
  } catch {
    return undefined;
  }
}

/** Serves the estimates topic, from where the store has got to, until `signal` aborts. */
export async function serveTopic(
  options: HttpOptions & StoreOptions & EstimatesTopicOptions,
  signal: AbortSignal,
): Promise<void> {
  const topic = options.estimatesTopic;
  const metrics = new Registry();
  const skipped = new Counter({
    name: 'driftline_records_skipped_total',
    help: 'Records of the topic that are not estimates',
    registers: [metrics],
  });
  let warnings = 0;
  let ready = false;
  let trouble: string | undefined;

  function read({ json, partition, offset }: EstimateRecord): Estimate | undefined {
    try {
      return parseEstimate(json);
    } catch (error) {
      skipped.inc();
      if (warnings++ < MAX_WARNINGS)
        console.error(
          `Skipped ${topic}/${partition} offset ${offset}: ${printable((error as Error).message)}`,
        );
      return undefined;
    }
  }

  function onTrouble(cause: string | undefined): void {
    trouble = cause;
    tellTrouble('Kafka')(cause);
  }

  /** The records of the batch in hand. */
  let records = new Map<Estimate, EstimateRecord>();
  const run = runRecord('serve', [{ kind: 'topic', name: topic }]);
  const server = await serveEstimates(options, {
    topic,
    metrics,
    run: () => run,
    optionsOf: (estimate) => optionsIn(records.get(estimate)),
    phase: () => (ready ? 'live' : 'reading'),
    trouble: () => trouble,
  });
  console.error(`Serving ${topic} at ${server.url}`);
  try {
    const bookmark = server.store.facts.bookmark as Bookmark | undefined;
    const reading = { bookmark, fromBeginning: true, signal, onTrouble, onLoss: tellLoss };
    for await (const batch of readEstimates(options, reading)) {
      server.store.follow(`${topic} ${batch.bookmark.id}`);
      records = new Map();
      for (const record of batch.records) {
        const estimate = read(record);
        if (estimate) records.set(estimate, record);
      }
      server.publish([...records.keys()], [...records.values()], batch.bookmark);
      if (batch.caughtUp && !ready) console.error('Up to date with the topic.');
      ready = batch.caughtUp;
    }
  } finally {
    await server.close();
  }
}
