import { addTickRecord, type Origin, type TickBatch } from '@driftline/schema';
import type { FeedOptions } from './feed-options.ts';

const TO_MILLISECONDS = {
  s: (time: number) => Math.round(time * 1e6) / 1e3, // to the microsecond, so that 0.001 s is not floored to 0 ms
  ms: (time: number) => time,
  us: (time: number) => time / 1e3,
  ns: (time: number) => Math.round(time / 1e3) / 1e3,
};

function at(value: unknown, path: string[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

/** Feeds often quote their numbers, to keep the digits. */
function unquoted(value: unknown): unknown {
  return typeof value === 'string' && /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(value) ? Number(value) : value;
}

/** Reads a feed's messages, in the shape that `--map` and `--time-unit` describe, for the symbols of `--symbol`. */
export function messageReader({
  map,
  timeUnit,
  symbol: symbols,
}: FeedOptions): (text: string, origin: Origin) => TickBatch {
  const paths = new Map(map);
  const field = (item: unknown, name: string): unknown => at(item, paths.get(name) ?? [name]);
  const tickOf = (item: unknown): object => {
    const time = unquoted(field(item, 'time'));
    return {
      symbol: field(item, 'symbol'),
      time: typeof time === 'number' ? TO_MILLISECONDS[timeUnit](time) : time,
      rate: unquoted(field(item, 'rate')),
      bid: unquoted(field(item, 'bid')),
      ask: unquoted(field(item, 'ask')),
      covariates: field(item, 'covariates'),
    };
  };
  const reshape = (text: string): string => {
    try {
      return JSON.stringify([at(JSON.parse(text), paths.get('ticks') ?? [])].flat().map(tickOf));
    } catch {
      return text; // for addTickRecord to say what is wrong with it
    }
  };

  return (text, origin) => {
    const batch: TickBatch = { ticks: [], rejects: [] };
    addTickRecord(batch, reshape(text), origin);
    return {
      ticks: symbols ? batch.ticks.filter(({ symbol }) => symbols.includes(symbol)) : batch.ticks,
      rejects: batch.rejects.map((reject) => ({ ...reject, input: text })),
    };
  };
}
