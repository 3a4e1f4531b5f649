// What the reader has chosen. It lives after the # of the page's address, so that a link keeps it and Back works.
import type { Estimate } from '@driftline/rates/record';
import { formatTime, parseIsoTime } from '@driftline/schema';

export const DAY = 864e5;
/** As many as the charts have colours for, beside the symbol itself. */
export const MOST_COMPARED = 5;

export interface Address {
  /** Without one, the page is the morning view. */
  symbol?: string;
  /** The moment whose figures are shown, in epoch milliseconds. Default: the latest. */
  date?: number;
  /** The ends of the charts through time. Default: those of the history. */
  from?: number;
  to?: number;
  compare?: string[];
}

/** A date alone stands for its whole UTC day: so its start under `from`, and else its end. */
const WITHIN_DAY = { date: DAY - 1, from: 0, to: DAY - 1 };
type Moment = keyof typeof WITHIN_DAY;

/** The time of an ISO date or time, or undefined if it is neither. */
export function parseMoment(name: Moment, text: string): number | undefined {
  const time = parseIsoTime(text) + (text.length === 10 ? WITHIN_DAY[name] : 0);
  return Number.isNaN(time) ? undefined : time;
}

export function parseAddress(hash: string): Address {
  const given = new URLSearchParams(hash.slice(1));
  const symbol = given.get('symbol') ?? undefined;
  const [date, from, to] = (['date', 'from', 'to'] as const).map((name) =>
    parseMoment(name, given.get(name) ?? ''),
  );
  const compare = [...new Set(given.getAll('compare'))]
    .filter((other) => other !== symbol)
    .slice(0, MOST_COMPARED);
  return { symbol, date, ...((from ?? -Infinity) < (to ?? Infinity) && { from, to }), compare };
}

export function hashOf(address: Address): string {
  const hash = new URLSearchParams(address.symbol === undefined ? {} : { symbol: address.symbol });
  for (const name of ['date', 'from', 'to'] as const) {
    const time = address[name];
    if (time !== undefined)
      hash.set(name, formatTime(time).slice(0, (time - WITHIN_DAY[name]) % DAY ? undefined : 10));
  }
  for (const other of address.compare ?? []) hash.append('compare', other);
  return `#${hash}`;
}

export const isIntraday = ({ window }: Estimate): boolean => window.stepsPerYear > 400;

/** The `date` that picks a symbol's estimate at `time`. A fixing's reads as a plain date. */
export const dateFor = (time: number, like: Estimate): number =>
  isIntraday(like) || time % DAY ? time : time + WITHIN_DAY.date;

/** The symbol and those compared with it. */
export const symbolsOf = ({ symbol, compare = [] }: Address): string[] =>
  symbol === undefined ? [] : [symbol, ...compare];
