import { listOf, names, option, type OptionsOut, parsedBy } from '@driftline/schema';
import * as z from 'zod';

function parseMapping(text: string): [field: string, path: string[]] | undefined {
  const [, field, path] = /^(ticks|symbol|time|rate|bid|ask|covariates)=(.+)$/.exec(text) ?? [];
  return field ? [field, path.split('.')] : undefined;
}

/** How to talk to a WebSocket feed. */
export const feedOptions = {
  subscribe: option(names.default([]), {
    value: 'TEXT',
    help: 'a message to send to a WebSocket feed on each connection',
    repeatable: true,
  }),
  map: option(
    listOf(
      parsedBy(parseMapping, 'expected FIELD=PATH, for ticks, symbol, time, rate, bid, ask or covariates'),
    ).default([]),
    {
      value: 'FIELD=PATH,…',
      help: "where a feed's messages hold a field, as in ticks=data,symbol=s,rate=quote.mid",
      repeatable: true,
    },
  ),
  timeUnit: option(z.enum(['s', 'ms', 'us', 'ns']).default('ms'), {
    value: 's|ms|us|ns',
    help: "the unit of a WebSocket feed's epoch times",
  }),
};
export type FeedOptions = OptionsOut<typeof feedOptions> & { symbol?: string[] };

export function isWebSocket(source: string): boolean {
  return /^wss?:\/\//i.test(source);
}
