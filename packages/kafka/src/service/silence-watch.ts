import type { Tick } from '@driftline/schema';
import { delay } from '../wire/delay.ts';
import type { Processor } from './processor.ts';
import type { Assignment } from './resume.ts';
import type { Wakeup } from './wakeup.ts';

/** In ms: how far behind the other members' a member's ticks may reach the brokers, on top of the basket's grace. */
const PRODUCER_SKEW = 5000;

/**
 * Tells a silent member from one whose partition is merely behind. When a basket has waited beyond its grace, the whole
 * group first takes all that it has. Only if the basket still waits then is it told to go on.
 */
export class SilenceWatch {
  /** Ticks for the intake to take. */
  private due: Tick[] = [];

  constructor(
    private readonly assignment: Assignment,
    private readonly processor: Processor,
    private readonly group: { wakeup: Wakeup; awaitTaken: () => Promise<void> },
  ) {}

  get hasWork(): boolean {
    return this.due.length > 0;
  }

  /** The ticks that free the baskets, again and again until they have no more effect. */
  *take(): Generator<Tick[]> {
    for (let marks = this.due; (marks = this.processor.overdue(marks)).length > 0;) yield marks;
    this.due = [];
    this.group.wakeup.notify();
  }

  /** Watches until the signal; under `--until-end`, until the baskets have all that the ticks topic holds. */
  async run(): Promise<void> {
    const { processor } = this;
    const { options, signal } = this.assignment;
    const { wakeup, awaitTaken } = this.group;
    if (options.untilEnd) {
      await awaitTaken();
      return this.free(processor.overdue());
    }
    while (!signal.aborted) {
      await wakeup.until(() => processor.overdue().length > 0);
      const marks = processor.overdue();
      await delay(PRODUCER_SKEW, signal);
      if (processor.overdue(marks).length === 0) continue;
      await awaitTaken();
      await this.free(marks);
    }
  }

  private async free(marks: Tick[]): Promise<void> {
    if (this.assignment.signal.aborted) return;
    this.due = marks;
    this.group.wakeup.notify();
    await this.group.wakeup.until(() => !this.hasWork);
  }
}
