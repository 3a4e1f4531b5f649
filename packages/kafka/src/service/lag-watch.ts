import { setTimeout as sleep } from 'node:timers/promises';
import { withConnection } from '../wire/connection.ts';
import type { Assignment } from './resume.ts';

/** Reports a partition's lag. While its work is held up and cannot, this asks for the end of the ticks itself. */
export class LagWatch {
  private committed?: number;
  private polling?: AbortController;

  constructor(private readonly assignment: Assignment) {}

  report(committed: number, end: number): void {
    this.committed = committed;
    this.assignment.listener.lag(this.assignment.partition, Math.max(end - committed, 0));
  }

  start(): void {
    // Whatever fails here fails the work too, which tells of it.
    if (!this.polling) this.poll((this.polling = new AbortController()).signal).catch(() => undefined);
  }

  stop(): void {
    this.polling?.abort();
    this.polling = undefined;
  }

  private poll(signal: AbortSignal): Promise<void> {
    const { options, partition } = this.assignment;
    return withConnection(options, signal, async (connection) => {
      for (; this.committed !== undefined; await sleep(1000, undefined, { signal })) {
        const end = await connection.offset(options.ticksTopic, partition, 'stable');
        if (!signal.aborted) this.report(this.committed, end);
      }
    });
  }
}
