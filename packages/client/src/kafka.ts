import type { EstimateRecords } from '@driftline/kafka';
import { estimatesTopicOptions } from '@driftline/kafka/options';
import type { Estimate } from '@driftline/rates/record';
import { type OptionsIn, parseOptions } from '@driftline/schema';
import type { Observable } from 'rxjs';
import { abortable } from './abortable.ts';
import { type Delivery, follow, type FollowOptions } from './follow.ts';

/** The brokers, the topic and their security are given as for `driftline tail`, in camel case. */
export type KafkaSource = FollowOptions & OptionsIn<typeof estimatesTopicOptions>;

/** Records that name no symbol share one place, so that the last of them is still reported. */
function symbolOf(json: string): unknown {
  try {
    return (JSON.parse(json) as Partial<Estimate>).symbol;
  } catch {
    return undefined;
  }
}

async function* deliveries(
  batches: AsyncIterable<EstimateRecords>,
  from: FollowOptions['from'],
): AsyncGenerator<Delivery> {
  const latest = new Map<unknown, Delivery>();
  let live = false;
  for await (const { records, caughtUp } of batches) {
    if (live || from === 'beginning') yield* records;
    else for (const record of records) latest.set(symbolOf(record.json), record);
    if (live || !caughtUp) continue;
    live = true;
    yield* latest.values();
    latest.clear();
    yield 'caught-up';
  }
}

/** The committed estimates of a Kafka topic. It joins no consumer group, and loads kafkajs when subscribed to. */
export function estimatesFromKafka(source: KafkaSource = {}): Observable<Estimate> {
  const { symbols, from, onGap, onConnection, ...given } = source;
  const options = parseOptions(estimatesTopicOptions, given);

  async function* read(signal: AbortSignal): AsyncGenerator<EstimateRecords> {
    const { readEstimates } = await import('@driftline/kafka');
    let connected: boolean | undefined;
    function tell(trouble?: string): void {
      if (trouble !== undefined) onConnection?.({ connected: false, cause: new Error(trouble) });
      else if (!connected) onConnection?.({ connected: true });
      connected = trouble === undefined;
    }
    for await (const batch of readEstimates(options, { fromBeginning: true, signal, onTrouble: tell })) {
      tell();
      yield batch;
    }
  }

  const delivered = abortable((signal) => deliveries(read(signal), from));
  return follow(delivered, { symbols, from, onGap });
}
