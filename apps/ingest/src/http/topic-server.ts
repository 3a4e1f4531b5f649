import { parseEstimate } from '@driftline/client';
import { type EstimateRecord, type EstimatesTopicOptions, readEstimates } from '@driftline/kafka';
import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { Counter, Registry } from 'prom-client';
import { tellLoss, tellTrouble } from '../service/trouble.ts';
import { serveEstimates } from './estimate-server.ts';
import type { HttpOptions } from './options.ts';

/** Further records that are not estimates are only counted. */
const MAX_WARNINGS = 10;

/** Serves the estimates topic, from its beginning, until `signal` aborts. */
export async function serveTopic(
  options: HttpOptions & EstimatesTopicOptions,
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

  const server = await serveEstimates(options, {
    topic,
    title: topic,
    metrics,
    notReady: () => (ready ? undefined : (trouble ?? `still reading ${topic}`)),
    catchingUp: () => !ready,
    trouble: () => trouble,
  });
  console.error(`Serving ${topic} at ${server.url}`);
  try {
    for await (const { records, caughtUp } of readEstimates(options, {
      fromBeginning: true,
      signal,
      onTrouble,
      onLoss: tellLoss,
    })) {
      for (const record of records) {
        const estimate = read(record);
        if (estimate) server.publish([estimate], [record]);
      }
      if (caughtUp && !ready) console.error('Up to date with the topic.');
      ready = caughtUp;
    }
  } finally {
    await server.close();
  }
}
