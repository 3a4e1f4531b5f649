import { readOptions } from '@driftline/files';
import { serviceOptions, wallTime } from '@driftline/kafka/options';
import { resolvePipeline } from '@driftline/pipeline';
import { flagOf, names, option, UsageError } from '@driftline/schema';
import * as z from 'zod';
import { defineCommand } from '../command.ts';
import { httpOptions } from '../http/options.ts';
import { checkDestination, spareStore } from '../output/destination.ts';
import { outputOptions } from '../output/estimate-writer.ts';
import { rejectOptions } from '../output/reject-log.ts';
import { feedOptions, isWebSocket } from '../service/feed-options.ts';
import { storeOptions } from '../store/options.ts';

export const ingest = defineCommand({
  name: 'ingest',
  summary: 'turn the ticks topic into the estimates topic, or a live feed into standard output',
  options: {
    ...serviceOptions,
    staleAfter: option(wallTime.prefault('15m'), {
      value: 'SPAN',
      help: 'count a symbol as stale in /metrics after this long without a tick (default: 15m)',
    }),
    ...httpOptions,
    feed: option(z.string().optional(), {
      value: 'ws://…|-',
      help: 'read a WebSocket or standard input, and print the estimates: no broker is used',
    }),
    history: option(names.default([]), {
      value: 'FILE',
      help: 'warm the windows before --feed, and make one estimate at its end',
      repeatable: true,
    }),
    ...feedOptions,
    ...readOptions,
    ...outputOptions,
    ...rejectOptions,
    ...storeOptions,
  },
  estimates: true,
  examples: [
    'driftline ingest --brokers kafka:9092 --unit percent --port 8642',
    'driftline ingest --window 5y --every 1mo --until-end',
    'driftline ingest --feed ws://localhost:8080 --map symbol=s,time=t,rate=p --history sofr.csv',
  ],

  async run({ options, given, pipeline, eventFiles }) {
    const config = resolvePipeline(pipeline, { live: true });
    const { feed } = options;
    if (feed !== undefined) {
      if (feed !== '-' && !isWebSocket(feed))
        throw new UsageError('--feed takes ws://…, wss://… or -; for a file, use driftline replay');
      // A file's name is shown in the run's record, and an address may hold a key.
      if (options.history.some(isWebSocket)) throw new UsageError('--history takes files, not a WebSocket');
      checkDestination('--rejects', options.rejects, [...options.history, ...eventFiles]);
      spareStore('--rejects', options.rejects, options.store);
      return (await import('../service/ingest-feed.ts')).ingestFeed(config, feed, options, given);
    }
    if (options.history.length > 0)
      throw new UsageError(
        '--history needs --feed; with Kafka, driftline publish the file ahead of the live ticks',
      );
    if (options.store !== undefined)
      throw new UsageError('--store needs --feed; with Kafka, give it to driftline serve');
    const misplaced = (['symbol', 'from', 'to', 'weekdays', 'rejects'] as const).find(
      (name) => options[name],
    );
    if (misplaced)
      throw new UsageError(
        `${flagOf(misplaced)} needs --feed: from Kafka, every tick is read, and rejects go to a topic`,
      );
    return (await import('../service/ingest-topic.ts')).ingestTopic(config, options, given);
  },
});
