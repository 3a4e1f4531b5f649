// What a member tells its baskets, as plain JSON. One member's messages arrive in order; different members' in any.
import { slotOf } from '../observe/clock.ts';
import type { Observation } from '../observe/observation.ts';
import type { Series } from '../series.ts';
import { RATE, RUN, TIME } from '../history/history.ts';
import type { Definition } from './definition.ts';

/** A member's first message, and the basket that it means. */
export interface Joining extends Pick<Observation, 'clock' | 'covariateNames'> {
  kind: 'join';
  definition: Definition;
}

/** How a step came about, which its basket's observation inherits. */
export type Pace = Pick<Observation, 'quiet' | 'next' | 'provisional' | 'stepsPerYear' | 'yearAssumed'>;

/** A member's rate at one step. For a step that it has passed, it is a correction, and null withdraws the rate. */
export interface Value extends Pace, Pick<Observation, 'time' | 'covariates'> {
  kind: 'value';
  slot: number;
  rate: number | null;
  /** No move of the member's ends here. */
  broken: boolean;
}

export type MemberMessage = Joining | Value | { kind: 'take-back'; slot: number; quiet: boolean };

/** A `mark` says that every member's values up to its slot have come, so a member that lacks one is not merely slow. */
export type Message = (MemberMessage & { member: string }) | { kind: 'mark'; slot: number };

/** JSON has no infinity. */
const finite = (slot?: number): number | undefined => slot && Math.max(slot, Number.MIN_SAFE_INTEGER);

export function valueOf(observation: Omit<Observation, 'symbol' | 'corrects' | 'covariateNames'>): Value {
  const { time, rate, run, covariates, clock, quiet, next, stepsPerYear, yearAssumed } = observation;
  const [slot, broken, provisional] = [slotOf(time, clock), run === 0, finite(observation.provisional)];
  return {
    kind: 'value',
    slot,
    time,
    rate,
    broken,
    covariates,
    quiet,
    next,
    provisional,
    stepsPerYear,
    yearAssumed,
  };
}

/** The messages that bring a basket up to date with a member's rows at some times, which may since have gone. */
export function messagesOf(
  { history, state }: Series,
  times: Iterable<number>,
  cause: Pick<Observation, 'quiet' | 'next' | 'provisional'>,
): MemberMessage[] {
  const { clock, stepsPerYear, yearAssumed } = state;
  const { quiet, next, provisional } = cause;
  const pace = { clock, stepsPerYear, yearAssumed, quiet, next, provisional };
  const messages: MemberMessage[] = [];
  const bySlot = new Map(Array.from(times, (time) => [slotOf(time, clock), time]));
  for (const [slot, time] of [...bySlot].sort(([a], [b]) => a - b)) {
    const number = history.rowOfSlot(slot);
    if (number === history.rows.end) return [...messages, { kind: 'take-back', slot, quiet }];
    const [row] = history.copy(number, number + 1);
    const covariates = history.covariatesOf(row, state.covariates);
    messages.push(
      slotOf(row[TIME], clock) === slot
        ? valueOf({ ...pace, time: row[TIME], rate: row[RATE], run: row[RUN], covariates })
        : { ...valueOf({ ...pace, time, rate: 0, run: 0 }), rate: null },
    );
  }
  return messages;
}
