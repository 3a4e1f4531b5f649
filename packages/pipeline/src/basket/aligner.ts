import { formatDuration, quote } from '@driftline/schema';
import { SETTLING_TIMES, slotOf } from '../observe/clock.ts';
import type { Definition } from './definition.ts';
import { Ledger, type LedgerState, type Sink } from './ledger.ts';
import { MemberQueue, type MemberQueueState } from './member-queue.ts';
import type { Joining, Message, Pace, Value } from './messages.ts';
import type { Terms } from './valuation.ts';

/** In steps: longer than a week of holidays, and as long as a quote is usually carried forward. */
const GRACE = { fixings: 10, sampled: 30 };
/** In steps. The tick that ends a long silence counts only when the next confirms its date, so a silent member has this long. */
const LEAST_WAIT = 2;
/** The values that may wait in one basket. Past that it goes on without the members that lag. */
const MOST_QUEUED = 2_000_000;
/** The steps that one mark frees, which bounds the estimates of one transaction. */
const FREED_AT_ONCE = 256;

export interface AlignerOptions {
  grace?: number;
  /**
   * When a member that sends nothing is no longer waited for: once the others have gone on by the `grace`, or by so
   * many steps; or only when a `mark` vouches that nothing is on its way.
   */
  patience: 'grace' | number | 'mark';
  /** The observations that come too early for an estimate, as those do that settle a symbol's clock. */
  settling: boolean;
}

export interface Target extends Sink {
  /** The basket starts, or starts again, under a definition. */
  open(definition: Definition): void;
  refuse(problem: string): void;
}

/** Plain JSON. */
export interface AlignerState {
  definition?: Definition;
  ledger?: LedgerState;
  queues: MemberQueueState[];
  /** The latest slot that any member has reached, and how often it has risen. */
  lead: { slot: number | null; steps: number };
  /** Whether its members cannot go together, and whether it has said why it has not started. */
  refused?: boolean;
  complained?: boolean;
}

/** Up to which slot a member whose queue is empty can be taken to have no values. */
type MarkFor = (lagging?: MemberQueue) => number;

const isSame = (a?: Definition, b?: Definition): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

/**
 * Joins a basket's members on event time. A step is taken once each member has a value for it or a later one, so the
 * result does not depend on how their messages interleave, until a member is given up for silent.
 */
export class Aligner {
  readonly #symbol: string;
  readonly #options: AlignerOptions;
  readonly #target: Target;
  readonly #state: Omit<AlignerState, 'queues' | 'ledger'>;
  readonly #queues: Map<string, MemberQueue>;
  /** The queues of the running definition's members, in its order. */
  #running: (MemberQueue | undefined)[];
  #ledger?: Ledger;

  constructor(symbol: string, options: AlignerOptions, target: Target, stored?: AlignerState) {
    const { queues = [], ledger, ...state } = stored ?? { lead: { slot: null, steps: 0 } };
    this.#symbol = symbol;
    this.#options = options;
    this.#target = target;
    this.#state = state;
    this.#queues = new Map(queues.map((queue) => [queue.member, new MemberQueue(queue)]));
    this.#running = this.#findRunning();
    if (ledger) this.#ledger = new Ledger(symbol, this.#termsUnder(ledger), target, ledger);
  }

  toJSON(): AlignerState {
    return {
      ...this.#state,
      ledger: this.#ledger?.state,
      queues: [...this.#queues.values()].map((queue) => queue.toJSON()),
    };
  }

  receive(message: Message): void {
    if (message.kind === 'mark') {
      this.#advance(() => message.slot, FREED_AT_ONCE);
      return this.#isStuck(message.slot) ? this.#complain() : undefined;
    }
    if (message.kind === 'join') return this.#join(message);
    const queue = this.#queues.get(message.member);
    if (!queue || (this.#state.refused && !queue.joining.definition)) return;
    if (message.kind === 'value') this.#enqueue(queue, message);
    else this.#takeBack(queue, message);
    this.#correct(queue);
    const isOverfull = queue.length > MOST_QUEUED / this.#queues.size;
    if (isOverfull && queue.joining.definition) queue.shift();
    this.#advance((lagging) => (isOverfull || this.#hasTriedPatience(lagging) ? this.mark : -Infinity));
    if (this.#options.patience === 'grace' && this.#isStuck(this.mark)) this.#complain();
  }

  /** The mark for all that has come so far. */
  get mark(): number {
    return this.#state.lead.slot ?? Number.MIN_SAFE_INTEGER;
  }

  /** Whether the basket waits for a member that it would go on without, given that mark. */
  isFreedBy(mark: number): boolean {
    return this.#nextSlot(() => mark) !== undefined || this.#isStuck(mark);
  }

  /** Nothing more will come. The steps for which a live run would still wait are due no estimate. */
  end(): void {
    this.#advance(() => this.mark);
    for (const queue of this.#queues.values())
      queue.rewrite((values) => values.map((value) => ({ ...value, quiet: true })));
    this.#advance(() => Infinity);
    if (!this.#ledger?.state.count) this.#complain();
  }

  #findRunning(): (MemberQueue | undefined)[] {
    return (this.#state.definition?.members ?? []).map((member) => {
      const queue = this.#queues.get(member);
      return queue?.joining.definition ? undefined : queue;
    });
  }

  /** Processes may be given a new definition one by one, so it takes over only when all its members have joined it. */
  #join({ member, definition, clock, covariateNames }: Joining): void {
    const state = this.#state;
    const isRunning = isSame(definition, state.definition);
    const joining = { clock, covariateNames, definition: isRunning ? undefined : definition };
    const before = this.#queues.get(member);
    const values = isRunning && before && !before.joining.definition ? before.toJSON().values : [];
    this.#queues.set(member, new MemberQueue({ member, joining, values, heardAt: state.lead.steps }));
    const hasJoined = (other: string): boolean =>
      isSame(this.#queues.get(other)?.joining.definition, definition);
    if (!isRunning && (definition.starts || definition.members.every(hasJoined))) this.#start(definition);
    this.#running = this.#findRunning();

    const queues = this.#running.flatMap((queue) => queue ?? []);
    const odd = queues.find(({ joining }) => joining.clock.step !== queues[0].joining.clock.step);
    if (!odd || state.refused) return;
    const stepOf = ({ member, joining }: MemberQueue): string =>
      `${quote(member)} has a step of ${formatDuration({ milliseconds: Math.round(joining.clock.step) })}`;
    state.refused = true;
    for (const queue of queues) queue.rewrite(() => []);
    this.#target.refuse(`${stepOf(queues[0])}, but ${stepOf(odd)}; --step gives them one`);
  }

  #start(definition: Definition): void {
    Object.assign(this.#state, { definition, refused: undefined, complained: undefined });
    for (const [member, queue] of this.#queues) {
      if (definition.members.includes(member)) queue.joining.definition = undefined;
      else this.#queues.delete(member);
    }
    const { joining } = this.#findRunning().find(Boolean) as MemberQueue;
    const terms = this.#termsUnder(joining);
    this.#ledger = new Ledger(this.#symbol, terms, this.#target, Ledger.open(terms, joining));
    this.#target.open(definition);
  }

  #termsUnder({ clock }: Pick<Joining, 'clock'>): Terms {
    const { weights, starts } = this.#state.definition as Definition;
    const grace = this.#options.grace ?? GRACE[clock.fixings ? 'fixings' : 'sampled'];
    return { weights, grace, startsEarly: starts !== undefined };
  }

  #enqueue(queue: MemberQueue, value: Value): void {
    const { lead } = this.#state;
    queue.push(value);
    if (!value.quiet && value.slot > this.mark)
      Object.assign(lead, { slot: value.slot, steps: lead.steps + 1 });
    queue.heardAt = lead.steps;
  }

  /** Applies the values at the head of a queue that are for steps which have passed. */
  #correct(queue?: MemberQueue): void {
    while (queue?.length && !queue.joining.definition && this.#ledger?.hasPassed((queue.at(0) as Value).slot))
      this.#ledger.correct(this.#running.indexOf(queue), queue.shift());
  }

  /** The others' values for the steps that are undone wait again. */
  #takeBack(queue: MemberQueue, { slot, quiet }: { slot: number; quiet: boolean }): void {
    const running = this.#running;
    const undone = (running.includes(queue) && this.#ledger?.takeBack(slot, quiet)) || [];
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

  #hasTriedPatience(lagging?: MemberQueue): boolean {
    const { patience } = this.#options;
    if (patience === 'mark' || !lagging || !this.#ledger) return false;
    return (
      this.#state.lead.steps - lagging.heardAt > (patience === 'grace' ? this.#ledger.terms.grace : patience)
    );
  }

  #advance(markFor: MarkFor, most = Infinity): void {
    for (let taken = 0, slot; taken < most && (slot = this.#nextSlot(markFor)) !== undefined; taken++) {
      this.#take(this.#ledger as Ledger, slot);
      for (const queue of this.#running) this.#correct(queue);
    }
  }

  /** The earliest slot that waits, if it is known who has a value for it. */
  #nextSlot(markFor: MarkFor): number | undefined {
    const queues = this.#running;
    let slot = Infinity;
    for (const queue of queues) slot = Math.min(slot, queue?.at(0)?.slot ?? Infinity);
    if (!this.#ledger || slot === Infinity) return undefined;
    const { state, terms } = this.#ledger;
    const starts = this.#state.definition?.starts;
    const isKnown = (queue: MemberQueue | undefined, index: number): boolean => {
      if (queue?.length || (starts && slotOf(starts[index], state.clock) > slot)) return true;
      const mark = markFor(queue);
      if (!Number.isFinite(mark)) return mark > 0;
      const ahead = Math.max(terms.grace - state.ages[index], LEAST_WAIT);
      return queues.some((other) => (other?.at(ahead)?.slot ?? Infinity) <= mark);
    };
    return queues.every(isKnown) ? slot : undefined;
  }

  #take(ledger: Ledger, slot: number): void {
    const values = this.#running.map((queue) => (queue?.at(0)?.slot === slot ? queue.shift() : undefined));
    const { clock, count } = ledger.state;
    const given = values.filter((value) => value !== undefined);
    const least = (field: 'next' | 'provisional' | 'stepsPerYear'): number | undefined => {
      const found = Math.min(...given.map((value) => value[field] ?? Infinity));
      return found === Infinity ? undefined : found;
    };
    const isYoung = count < SETTLING_TIMES - 1;
    const quiet = isYoung
      ? (clock.fixings && this.#options.settling) || given.some((value) => value.quiet)
      : given.every((value) => value.quiet);
    ledger.add(
      {
        slot,
        time: ledger.latest(
          given.map(({ time }) => time),
          slot,
        ),
        rates: values.map((value) => value?.rate ?? null),
        broken: given.some(({ broken }) => broken),
        covariates: given.find(({ covariates }) => covariates)?.covariates,
      },
      {
        quiet,
        next: least('next'),
        provisional: least('provisional'),
        stepsPerYear: least('stepsPerYear') as number,
        yearAssumed: given.some(({ yearAssumed }) => yearAssumed),
      },
    );
  }

  /** Whether it has no observation yet, though a member has gone on for longer than the others take to settle. */
  #isStuck(mark: number): boolean {
    const { lead, complained, refused } = this.#state;
    const patience = SETTLING_TIMES + (this.#options.grace ?? GRACE.sampled);
    return (
      mark >= this.mark && lead.steps > patience && !this.#ledger?.state.count && !complained && !refused
    );
  }

  #complain(): void {
    if (this.#state.refused || this.#state.complained) return;
    this.#state.complained = true;
    const awaited = [...this.#queues.values()].find(({ joining }) => joining.definition)?.joining.definition;
    const absent = awaited?.members.filter((member) => !this.#queues.has(member)) ?? [];
    this.#target.refuse(
      this.#queues.size === 0
        ? 'none of its members has a rate'
        : absent.length
          ? `no observation has come for ${absent.map(quote).join(', ')}`
          : 'there is no step at which all its members have a rate; a longer --step brings their dates together',
    );
  }
}
