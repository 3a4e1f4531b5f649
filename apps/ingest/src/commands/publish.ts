import { formatCount } from '@driftline/present';
import { readOptions } from '@driftline/files';
import { publisherOptions } from '@driftline/kafka/options';
import { formatTime, names, numeric, option, quote } from '@driftline/schema';
import * as z from 'zod';
import { defineCommand } from '../command.ts';
import { checkDestination } from '../output/destination.ts';
import { Progress } from '../output/progress.ts';
import { RejectLog, rejectOptions } from '../output/reject-log.ts';
import { feedOptions, isWebSocket } from '../service/feed-options.ts';
import { paced } from '../service/pace.ts';
import { readSources } from '../service/sources.ts';
import { stopSignal } from '../service/stop-signal.ts';
import { tellLoss, tellTrouble } from '../service/trouble.ts';

export const publish = defineCommand({
  name: 'publish',
  summary: 'send ticks to the ticks topic',
  argument: ['<source...>', 'files as replay reads them, - for standard input, or a ws:// or wss:// feed'],
  options: {
    ...publisherOptions,
    speed: option(numeric(z.number().positive()).optional(), {
      value: 'X',
      help: 'pace history at this many times real time (default: as fast as it goes)',
    }),
    covariate: option(names.optional(), {
      value: 'NAME',
      help: 'a column to send as a covariate',
      repeatable: true,
    }),
    ...feedOptions,
    ...readOptions,
    ...rejectOptions,
  },
  examples: [
    'driftline publish DTB3.csv',
    'driftline publish ticks.ndjson --speed 60',
    `driftline publish ws://localhost:8080 --subscribe '{"channel":"rates"}' --map symbol=s,time=t,rate=p`,
  ],

  async run({ args: sources, options }) {
    const { TickPublisher } = await import('@driftline/kafka');
    checkDestination('--rejects', options.rejects, sources);
    const rejectLog = new RejectLog(options.rejects);
    const progress = new Progress();
    const connect = (): ReturnType<typeof TickPublisher.open> =>
      TickPublisher.open(options, tellTrouble('Kafka'), tellLoss);
    // A file is opened first, so that a bad one creates no topic. A stream may be long in giving its first tick.
    let publisher = sources.some((name) => name === '-' || isWebSocket(name)) ? await connect() : undefined;
    let sent = 0;
    const source = readSources(sources, options, {
      // A feed has no end but a signal. A file that is cut short must not look published.
      signal: sources.some(isWebSocket) ? stopSignal() : new AbortController().signal,
      covariates: options.covariate,
      onRoll: ({ symbol, time }) =>
        console.error(
          `${quote(symbol)} rolls at ${formatTime(time)}; ticks do not carry that, so list it in ingest's --events`,
        ),
      onProgress: (done, total) => progress.show(done, total, sent),
      onUnderstood: (line) => (progress.clear(), console.error(line)),
    });

    try {
      for await (const { ticks, rejects } of options.speed ? paced(source, options.speed) : source) {
        rejectLog.add(rejects);
        publisher ??= await connect();
        await publisher.publish(ticks);
        sent += ticks.length;
      }
    } catch (error) {
      // A second run would send them again.
      if (sent > 0)
        (error as Error).message += `; at least ${formatCount(sent)} ticks were already published`;
      throw error;
    }
    publisher?.close();
    progress.clear();
    const summary = `${formatCount(sent)} ticks published to ${options.ticksTopic}, ${formatCount(rejectLog.total)} rejected`;
    console.error([summary, ...rejectLog.lines()].join('\n'));
  },
});
