import { formatDuration, quote } from '@driftline/schema';
import { type Definition, isSameDefinition } from './definition.ts';
import { MemberQueue, type MemberQueueState } from './member-queue.ts';
import type { Joining } from './messages.ts';
import { canShareStep } from './resample.ts';

/** Plain JSON. */
export interface RosterState {
  definition?: Definition;
  queues: MemberQueueState[];
}

/**
 * The definition under which a basket runs, and the members that have joined it or the next. Processes may be given a
 * new definition one by one, so it takes over only when all its members have joined it.
 */
export class Roster {
  definition?: Definition;
  readonly queues: Map<string, MemberQueue>;
  /** For each member of `definition`, its queue, unless it has not joined or has left for another. */
  running: (MemberQueue | undefined)[] = [];

  constructor({ definition, queues }: RosterState = { queues: [] }) {
    this.definition = definition;
    this.queues = new Map(queues.map((queue) => [queue.member, new MemberQueue(queue)]));
    this.#findRunning();
  }

  toJSON(): RosterState {
    return { definition: this.definition, queues: [...this.queues.values()].map((queue) => queue.toJSON()) };
  }

  /** Gives a member its queue, and says whether that starts a new definition. */
  join({ member, definition, clock, covariateNames }: Joining, heardAt: number): boolean {
    const { queues } = this;
    const isRunning = isSameDefinition(definition, this.definition);
    const before = queues.get(member);
    const kept = isRunning && before && !before.awaits ? before.toJSON() : { values: [] };
    const awaits = isRunning ? undefined : definition;
    queues.set(member, new MemberQueue({ ...kept, member, clock, covariateNames, awaits, heardAt }));

    const hasJoined = (other: string): boolean => isSameDefinition(queues.get(other)?.awaits, definition);
    const starts = !isRunning && (definition.starts !== undefined || definition.members.every(hasJoined));
    if (starts) {
      this.definition = definition;
      for (const [other, queue] of queues) {
        if (definition.members.includes(other)) queue.awaits = undefined;
        else queues.delete(other);
      }
    }
    this.#findRunning();
    return starts;
  }

  /** The first of the running members with the longest step, whose clock the basket takes. */
  slowest(): MemberQueue {
    return this.#joined().reduce((most, queue) => (queue.clock.step > most.clock.step ? queue : most));
  }

  /** Why the running members cannot go together, if they cannot. */
  clash(): string | undefined {
    const queues = this.#joined();
    const stepOf = ({ member, clock }: MemberQueue): string =>
      `${quote(member)} has a step of ${formatDuration({ milliseconds: Math.round(clock.step) })}`;
    for (const queue of queues) {
      const odd = queues.find(({ clock }) => !canShareStep(queue.clock, clock));
      if (odd) return `${stepOf(queue)}, but ${stepOf(odd)}; --step gives them one`;
    }
    return undefined;
  }

  /** Why the basket has no observation. */
  absence(): string {
    const awaited = [...this.queues.values()].find(({ awaits }) => awaits)?.awaits;
    const absent = awaited?.members.filter((member) => !this.queues.has(member)) ?? [];
    if (this.queues.size === 0) return 'none of its members has a rate';
    return absent.length
      ? `no observation has come for ${absent.map(quote).join(', ')}: the name is wrong, or there are too few ticks so far`
      : 'there is no step at which all its members have a rate; a longer --step brings their dates together';
  }

  #joined(): MemberQueue[] {
    return this.running.filter((queue) => queue !== undefined);
  }

  #findRunning(): void {
    this.running = (this.definition?.members ?? []).map((member) => {
      const queue = this.queues.get(member);
      return queue?.awaits ? undefined : queue;
    });
  }
}
