// What a member tells its baskets, as plain JSON. One member's messages arrive in order; different members' in any.
import { slotOf } from '../observe/clock.ts';
import type { Observation } from '../observe/observation.ts';
import type { Series } from '../series.ts';
import { RATE, TIME } from '../history/history.ts';
import type { Definition } from './definition.ts';

/** A member's first message, and the basket that it means. */
export interface Joining extends Pick<Observation, 'clock' | 'covariateNames'> {
  kind: 'join';
  member: string;
  definition: Definition;
}

/** How a step came about, which its basket's observation inherits. */
export type Pace = Pick<Observation, 'quiet' | 'next' | 'provisional' | 'stepsPerYear' | 'yearAssumed'>;

/** A member's rate at one step. For a step that it has passed, it is a correction, and null withdraws the rate. */
export interface Value extends Pace, Pick<Observation, 'time' | 'covariates'> {
  kind: 'value';
  member: string;
  slot: number;
  rate: number | null;
}

/** A `mark` says that every member's values up to its slot have come, so a member that lacks one is not merely slow. */
export type Message = MemberMessage | { kind: 'mark'; slot: number };
export type MemberMessage =
  Joining | Value | { kind: 'take-back'; member: string; slot: number; quiet: boolean };

/** What made a member's rows change. */
export type Cause = Pick<Observation, 'symbol' | 'quiet' | 'next' | 'provisional'>;

export function valueOf(
  { time, rate, covariates }: Pick<Value, 'time' | 'rate' | 'covariates'>,
  { symbol: member, quiet, next, provisional }: Cause,
  { clock, stepsPerYear, yearAssumed }: Pick<Observation, 'clock' | 'stepsPerYear' | 'yearAssumed'>,
): Value {
  const slot = slotOf(time, clock);
  provisional &&= Math.max(provisional, Number.MIN_SAFE_INTEGER); // JSON has no infinity
  return {
    kind: 'value',
    member,
    slot,
    time,
    rate,
    covariates,
    quiet,
    next,
    provisional,
    stepsPerYear,
    yearAssumed,
  };
}

/** The messages that bring a basket up to date with a member's rows at some times, which may since have gone. */
export function messagesOf({ history, state }: Series, times: number[], cause: Cause): MemberMessage[] {
  const { rows, clock } = history;
  const messages: MemberMessage[] = [];
  let slot = -Infinity;
  for (const time of times.sort((a, b) => a - b)) {
    if (slotOf(time, clock) === slot) continue;
    const number = history.rowOfSlot((slot = slotOf(time, clock)));
    if (number === rows.end)
      return [...messages, { kind: 'take-back', member: cause.symbol, slot, quiet: cause.quiet }];
    const row = {
      time: rows.at(number, TIME),
      rate: rows.at(number, RATE),
      covariates: history.covariatesAt(number, state.covariates),
    };
    messages.push(valueOf(slotOf(row.time, clock) === slot ? row : { time, rate: null }, cause, state));
  }
  return messages;
}
