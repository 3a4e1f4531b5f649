import { formatTime, quote } from '@driftline/schema';
import { SETTLING_TIMES, slotOf } from '../observe/clock.ts';
import type { Definition } from './definition.ts';
import { hold } from './late-values.ts';
import { Ledger, type LedgerState, type Sink } from './ledger.ts';
import type { MemberQueue } from './member-queue.ts';
import type { Joining, Message, Pace, Value } from './messages.ts';
import { resample, resampledSlot } from './resample.ts';
import { Roster, type RosterState } from './roster.ts';
import type { Terms } from './valuation.ts';

/** In steps: longer than a week of holidays, and as long as a quote is usually carried forward. */
const GRACE = { fixings: 10, sampled: 30 };
/** In steps. The tick that ends a long silence counts only when the next confirms its date, so a silent member has this long. */
const LEAST_WAIT = 2;
/** The values that may wait in one basket. Past that it goes on without the members that lag. */
const MOST_QUEUED = 2_000_000;
/** The steps that one mark frees, which bounds the estimates of one transaction. */
const FREED_AT_ONCE = 256;

export interface AlignerOptions extends Pick<Terms, 'settling' | 'stepsPerYear'> {
  grace?: number;
  /**
   * When a member that sends nothing is no longer waited for: once the others have gone on by the `grace`, or by so
   * many steps; or only when a `mark` vouches that nothing is on its way.
   */
  waitsFor: 'grace' | number | 'mark';
}

export interface Target extends Sink {
  /** The basket starts, or starts again, under a definition. */
  open(definition: Definition): void;
  /** Stops a replay. A live run goes on, with a reject. */
  refuse(problem: string): void;
  /** Only a reject. */
  report(problem: string): void;
}

/** Plain JSON. */
export interface AlignerState extends RosterState {
  ledger?: LedgerState;
  /** The latest slot that any member has reached, and how often it has risen. */
  lead: { slot: number | null; steps: number };
  /** Whether its members cannot go together, and whether it has said why it has not started. */
  refused?: boolean;
  complained?: boolean;
}

/** Up to which slot a member whose queue is empty can be taken to have no values. */
type MarkFor = (lagging?: MemberQueue) => number;

/**
 * Joins a basket's members on event time. A step is taken once each member has a value for it or a later one, so the
 * result does not depend on how their messages interleave, until a member is given up for silent.
 */
export class Aligner {
  readonly #symbol: string;
  readonly #options: AlignerOptions;
  readonly #target: Target;
  readonly #state: Omit<AlignerState, keyof RosterState | 'ledger'>;
  readonly #roster: Roster;
  #ledger?: Ledger;

  constructor(symbol: string, options: AlignerOptions, target: Target, stored?: AlignerState) {
    const { definition, queues = [], ledger, ...state } = stored ?? { lead: { slot: null, steps: 0 } };
    this.#symbol = symbol;
    this.#options = options;
    this.#target = target;
    this.#state = state;
    this.#roster = new Roster({ definition, queues });
    if (ledger) this.#ledger = new Ledger(symbol, this.#termsUnder(ledger), target, ledger);
  }

  toJSON(): AlignerState {
    return { ...this.#state, ...this.#roster.toJSON(), ledger: this.#ledger?.state };
  }

  receive(message: Message): void {
    if (message.kind === 'mark') {
      this.#advance(() => message.slot, FREED_AT_ONCE);
      return this.#isStuck(message.slot) ? this.#complain() : undefined;
    }
    if (message.kind === 'join') return this.#join(message);
    const { queues } = this.#roster;
    const queue = queues.get(message.member);
    if (!queue || (this.#state.refused && !queue.awaits)) return;
    if (message.kind === 'value') this.#enqueue(queue, message);
    else this.#takeBack(queue, message);
    this.#correct(queue);
    const isOverfull = queue.length > MOST_QUEUED / queues.size;
    if (isOverfull && queue.awaits) queue.shift();
    this.#advance((lagging) => (isOverfull || this.#hasWaitedFor(lagging) ? this.mark : -Infinity));
    if (this.#options.waitsFor === 'grace' && this.#isStuck(this.mark)) this.#complain();
  }

  /** The mark for all that has come so far. */
  get mark(): number {
    return this.#state.lead.slot ?? Number.MIN_SAFE_INTEGER;
  }

  /** Whether the basket waits for a member that it would go on without, given that mark. One beyond the lead is out of date. */
  isFreedBy(mark: number): boolean {
    return mark <= this.mark && (this.#nextSlot(() => mark) !== undefined || this.#isStuck(mark));
  }

  /** Nothing more will come. The steps for which a live run would still wait are due no estimate. */
  end(): void {
    this.#advance(() => this.mark);
    for (const queue of this.#roster.queues.values())
      queue.rewrite((values) => values.map((value) => ({ ...value, quiet: true })));
    this.#advance(() => Infinity);
    for (const queue of this.#roster.running) this.#repair(queue);
    if (!this.#ledger?.state.count) this.#complain();
  }

  #join(joining: Joining): void {
    if (this.#roster.join(joining, this.#state.lead.steps)) this.#start();
    const clash = !this.#state.refused && this.#roster.clash();
    if (!clash) return;
    this.#state.refused = true;
    for (const queue of this.#roster.running) queue?.rewrite(() => []);
    this.#target.refuse(clash);
  }

  /** Opens a ledger under the roster's new definition, and puts the values that have waited on its step. */
  #start(): void {
    const roster = this.#roster;
    const { lead } = Object.assign(this.#state, { refused: undefined, complained: undefined });
    const slowest = roster.slowest();
    const terms = this.#termsUnder(slowest);
    this.#ledger = new Ledger(this.#symbol, terms, this.#target, Ledger.open(terms, slowest));
    this.#target.open(roster.definition as Definition);
    if (roster.clash() || roster.running.every((queue) => !queue || queue.clock.step === slowest.clock.step))
      return;
    lead.slot = null;
    for (const queue of roster.queues.values()) {
      queue.rewrite((values) => values.flatMap((value) => resample(value, queue.clock, slowest.clock)));
      lead.slot = Math.max(this.mark, queue.at(queue.length - 1)?.slot ?? -Infinity);
    }
  }

  #termsUnder({ clock }: Pick<Joining, 'clock'>): Terms {
    const { weights, starts } = this.#roster.definition as Definition;
    const { grace = GRACE[clock.fixings ? 'fixings' : 'sampled'], settling, stepsPerYear } = this.#options;
    return { weights, grace, startsEarly: starts !== undefined, settling, stepsPerYear };
  }

  /** The clock of the slots in a queue: the basket's, or the member's own while it waits for the basket to start. */
  #clockOf(queue: MemberQueue): Joining['clock'] {
    return queue.awaits ? queue.clock : (this.#ledger as Ledger).state.clock;
  }

  #enqueue(queue: MemberQueue, given: Value): void {
    const { lead } = this.#state;
    for (const value of resample(given, queue.clock, this.#clockOf(queue))) {
      queue.push(value);
      if (!value.quiet && value.slot > this.mark)
        Object.assign(lead, { slot: value.slot, steps: lead.steps + 1 });
    }
    queue.heardAt = lead.steps;
  }

  /** Takes the values at the head of a queue that are for steps which have passed. */
  #correct(queue?: MemberQueue): void {
    const ledger = this.#ledger;
    while (queue?.length && !queue.awaits && ledger?.hasPassed((queue.at(0) as Value).slot)) {
      const value = queue.shift();
      if (!ledger.canCorrect(value.slot)) this.#miss(queue, value);
      else if (hold(queue.late, value) || value.slot === ledger.state.frontier) this.#repair(queue);
    }
  }

  #repair(queue?: MemberQueue): void {
    if (queue?.late.held.length)
      this.#ledger?.correct(this.#roster.running.indexOf(queue), queue.late.held.splice(0));
  }

  /** A few quotes are expected to be missed: a member's last steps before a silence close only with its next ticks. */
  #miss({ member, clock, late }: MemberQueue, { time }: Value): void {
    if (clock.fixings || late.missed++ !== this.#ledger?.terms.grace) return;
    const cure = typeof this.#options.waitsFor === 'number' ? 'sort the input by time' : 'raise --grace';
    this.#target.report(
      `it had gone on without ${quote(member)}, whose quotes around ${formatTime(time)} are left out; ${cure}`,
    );
  }

  /** The others' values for the steps that are undone wait again. */
  #takeBack(queue: MemberQueue, from: { slot: number; quiet: boolean }): void {
    const { running } = this.#roster;
    for (const each of running) this.#repair(each);
    const slot = resampledSlot(from.slot, queue.clock, this.#clockOf(queue));
    const undone = (running.includes(queue) && this.#ledger?.takeBack(slot, from.quiet)) || [];
    const pace = { ...(this.#ledger?.state.pace as Pace), quiet: true, next: undefined };
    running.forEach((other, index) => {
      if (!other) return;
      const values = undone.flatMap(({ rates, ...step }): Value[] =>
        rates[index] === null
          ? []
          : [{ kind: 'value', member: other.member, ...step, ...pace, rate: rates[index] }],
      );
      other.rewrite((waiting) => [...values, ...waiting]);
    });
    queue.rewrite((values) => values.filter((value) => value.slot < slot));
    this.#state.lead.slot = Math.min(this.mark, slot - 1);
  }

  #hasWaitedFor(lagging?: MemberQueue): boolean {
    const { waitsFor } = this.#options;
    if (waitsFor === 'mark' || !lagging || !this.#ledger) return false;
    const steps = waitsFor === 'grace' ? this.#ledger.terms.grace : waitsFor;
    return this.#state.lead.steps - lagging.heardAt > steps;
  }

  #advance(markFor: MarkFor, most = Infinity): void {
    const { running } = this.#roster;
    for (let taken = 0; taken < most; taken++) {
      const slot = this.#nextSlot(markFor);
      if (slot === undefined) return;
      for (const queue of running) this.#repair(queue);
      const values = running.map((queue) => (queue?.at(0)?.slot === slot ? queue.shift() : undefined));
      this.#ledger?.add(slot, values);
      running.forEach((queue, at) => {
        if (queue && values[at]) queue.late.missed = 0;
        if (queue) queue.late.count = 0;
        this.#correct(queue);
      });
    }
  }

  /** The earliest slot that waits, if it is known who has a value for it. */
  #nextSlot(markFor: MarkFor): number | undefined {
    const { running: queues, definition } = this.#roster;
    let slot = Infinity;
    for (const queue of queues) slot = Math.min(slot, queue?.at(0)?.slot ?? Infinity);
    if (!this.#ledger || slot === Infinity) return undefined;
    const { state, terms } = this.#ledger;
    const starts = definition?.starts;
    const isKnown = (queue: MemberQueue | undefined, index: number): boolean => {
      if (queue?.length || (starts && slotOf(starts[index], state.clock) > slot)) return true;
      const mark = markFor(queue);
      if (!Number.isFinite(mark)) return mark > 0;
      const ahead = Math.max(terms.grace - state.ages[index], LEAST_WAIT);
      return queues.some((other) => (other?.at(ahead)?.slot ?? Infinity) <= mark);
    };
    return queues.every(isKnown) ? slot : undefined;
  }

  /** Whether it has no observation yet, though a member has gone on for longer than the others take to settle. */
  #isStuck(mark: number): boolean {
    const { lead, complained, refused } = this.#state;
    const steps = SETTLING_TIMES + (this.#options.grace ?? GRACE.sampled);
    return mark >= this.mark && lead.steps > steps && !this.#ledger?.state.count && !complained && !refused;
  }

  #complain(): void {
    if (this.#state.refused || this.#state.complained) return;
    this.#state.complained = true;
    this.#target.refuse(this.#roster.absence());
  }
}
