import type { Joining, Value } from './messages.ts';

/** Plain JSON. */
export interface MemberQueueState {
  member: string;
  /** Its `definition` is kept only while the basket runs under another, or none. */
  joining: Omit<Joining, 'kind' | 'member' | 'definition'> & Partial<Pick<Joining, 'definition'>>;
  values: Value[];
  /** How far the basket's lead had got when this member was last heard. */
  heardAt: number;
}

/** A member's values that wait for the other members', in the order in which it sent them. */
export class MemberQueue {
  readonly member: string;
  joining: MemberQueueState['joining'];
  heardAt: number;
  #values: Value[];
  #taken = 0;

  constructor({ member, joining, values, heardAt }: MemberQueueState) {
    this.member = member;
    this.joining = joining;
    this.heardAt = heardAt;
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
    const { member, joining, heardAt } = this;
    return { member, joining, heardAt, values: this.#values.slice(this.#taken) };
  }
}
