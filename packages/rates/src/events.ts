import { DAY } from '@driftline/core';
import { eventLimits, option, parseIsoTime, quote, tickLimits } from '@driftline/schema';
import * as z from 'zod';

/** The kind of event across which no move counts: the series goes over to another contract. */
export const ROLL = 'roll';

/** The kinds of event on nearly every step. */
export const NO_EVENTS: readonly string[] = [];

const moment = z.union([z.string(), z.number()]).transform((given, context) => {
  const time = typeof given === 'string' ? parseIsoTime(given) : given;
  if (Number.isNaN(time))
    context.addIssue(`${quote(String(given))} is not an ISO date, or an ISO time with its offset`);
  return time;
});

const event = z.object({
  time: moment,
  kind: z.string().trim().toLowerCase().min(1).max(tickLimits.symbolLength),
  symbol: z.string().optional(),
});

/** A policy meeting, a data release or a roll. A time at midnight UTC stands for its day; no symbol, for all symbols. */
export type MarketEvent = z.input<typeof event>;
type Parsed = z.output<typeof event>;

export const eventsOption = option(
  z
    .array(event, 'expected a list of { time, kind }, such as readEvents gives')
    .max(eventLimits.events)
    .refine(
      (events) => new Set(events.map(({ kind }) => kind)).size <= eventLimits.kinds,
      `expected at most ${eventLimits.kinds} kinds of event`,
    )
    .transform((events) => events.toSorted((a, b) => a.time - b.time || (a.kind < b.kind ? -1 : 1)))
    .optional(),
  {
    value: 'FILE',
    help: "a table of past and future events, by date or time, kind and optionally symbol: the forecast learns each kind's effect",
  },
);

/** Adds a roll to the parsed `events` of a running pipeline. It counts if the symbol's ticks have not yet reached it. */
export function addRoll(events: Parsed[], { symbol, time }: { symbol: string; time: number }): void {
  events.splice(events.findLastIndex((event) => event.time <= time) + 1, 0, { time, kind: ROLL, symbol });
}

/** One symbol's events, by step. A basket's include its members'. */
export class EventCalendar {
  readonly #events: readonly Parsed[];
  readonly #symbols: string[];
  readonly #intraday: boolean;

  /** `events` are in order of time. They are shared, not copied, so that it sees what `addRoll` adds. */
  constructor(
    events: readonly Parsed[] = [],
    { symbol, members = [], intraday }: { symbol?: string; members?: string[]; intraday: boolean },
  ) {
    this.#events = events;
    this.#symbols = members.concat(symbol ?? []).map((name) => name.toLowerCase());
    this.#intraday = intraday;
  }

  /**
   * The kinds that fall on the step after `from`, up to and including `to`. A fixing's step holds its whole UTC day.
   * Intraday, an event with only a date falls on every step of that day. O(log events).
   */
  readonly between = (from: number, to: number): readonly string[] =>
    this.#events.length === 0 ? NO_EVENTS : this.#kindsBetween(from, to);

  /** An observation's `run`, given the observation before it: a roll ends a run as a gap does. */
  runAfter(previous: { time: number; run: number }, { time, run }: { time: number; run: number }): number {
    return run === 0 || this.rolls(previous.time, time) ? 0 : previous.run + 1;
  }

  /** Whether the series rolls on the step after `from`, up to and including `to`. */
  rolls(from: number, to: number): boolean {
    return this.#events.length > 0 && this.between(from, to).includes(ROLL);
  }

  #kindsBetween(from: number, to: number): string[] {
    const events = this.#events;
    const kinds: string[] = [];
    const day = Math.floor(to / DAY) * DAY;
    const [after, until] = this.#intraday
      ? [from, to]
      : [from, to].map((time) => (Math.floor(time / DAY) + 1) * DAY - 1);
    const add = ({ kind, symbol }: Parsed): void => {
      const applies = symbol === undefined || this.#symbols.includes(symbol.toLowerCase());
      if (applies && !kinds.includes(kind)) kinds.push(kind);
    };
    for (let at = this.#firstAfter(after); events[at]?.time <= until; at++) add(events[at]);
    if (this.#intraday) {
      // A roll takes one step, even if only its day is known.
      for (let at = this.#firstAfter(day - 1); events[at]?.time === day; at++)
        if (events[at].kind !== ROLL) add(events[at]);
    }
    return kinds;
  }

  #firstAfter(time: number): number {
    let low = 0;
    for (let high = this.#events.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.#events[middle].time <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
