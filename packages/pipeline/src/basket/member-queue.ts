import type { Definition } from './definition.ts';
import { type LateValues, newLateValues } from './late-values.ts';
import type { Joining, Value } from './messages.ts';

/** Plain JSON. */
export interface MemberQueueState extends Pick<Joining, 'member' | 'clock' | 'covariateNames'> {
  /** The definition that it has joined, while the basket runs under another or none. */
  awaits?: Definition;
  values: Value[];
  /** How far the basket's lead had got when this member was last heard. */
  heardAt: number;
  late?: LateValues;
}

/** A member's values that wait for the other members', in the order in which it sent them. */
export class MemberQueue {
  readonly member: string;
  readonly clock: Joining['clock'];
  readonly covariateNames: string[];
  awaits?: Definition;
  heardAt: number;
  readonly late: LateValues;
  #values: Value[];
  #taken = 0;

  constructor({
    member,
    clock,
    covariateNames,
    awaits,
    values,
    heardAt,
    late = newLateValues(),
  }: MemberQueueState) {
    this.member = member;
    this.clock = clock;
    this.covariateNames = covariateNames;
    this.awaits = awaits;
    this.heardAt = heardAt;
    this.late = late;
    this.#values = values;
  }

  get length(): number {
    return this.#values.length - this.#taken;
  }

  at(index: number): Value | undefined {
    return this.#values[this.#taken + index];
  }

  push(value: Value): void {
    this.#values.push(value);
  }

  /** Amortised O(1), which an array's `shift` is not when it is long. */
  shift(): Value {
    const value = this.#values[this.#taken++];
    if (2 * this.#taken >= this.#values.length) this.rewrite((values) => values);
    return value;
  }

  rewrite(change: (values: Value[]) => Value[]): void {
    this.#values = change(this.#values.slice(this.#taken));
    this.#taken = 0;
  }

  toJSON(): MemberQueueState {
    const { member, clock, covariateNames, awaits, heardAt, late } = this;
    return { member, clock, covariateNames, awaits, heardAt, late, values: this.#values.slice(this.#taken) };
  }
}
