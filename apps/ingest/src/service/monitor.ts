import type { Commit, ServiceListener } from '@driftline/kafka';
import { printable, type RejectReason } from '@driftline/schema';
import type { Logger } from 'pino';
import type { ServiceMetrics } from './metrics.ts';

/** Each reason for rejects is logged at most this often, in ms. The metrics and the dead letters have them all. */
const REJECT_LOG_INTERVAL = 60_000;

/** Turns what the service tells into log lines, metrics and readiness. */
export class Monitor implements ServiceListener {
  readonly totals = { ticks: 0, estimates: 0, rejects: 0 };
  private partitions?: number[];
  private readonly working = new Set<number>();
  /** What holds up each partition, and under no number the group. */
  private readonly troubles = new Map<number | undefined, string>();
  private readonly rejectLogged = new Map<RejectReason, number>();

  constructor(
    private readonly log: Logger,
    private readonly metrics: ServiceMetrics,
  ) {}

  /** Why the service is not at work on all that it was given, if so. */
  notReady(): string | undefined {
    for (const [partition, cause] of this.troubles)
      return `${partition === undefined ? 'the group' : `partition ${partition}`} is held up: ${cause}`;
    if (!this.partitions) return 'not in the consumer group';
    const waiting = this.partitions.filter((partition) => !this.working.has(partition));
    return waiting.length > 0 ? `restoring partition ${waiting.join(', ')}` : undefined;
  }

  assigned(partitions: number[]): void {
    this.partitions = partitions;
    this.log.info({ partitions }, 'assigned');
  }

  restored(event: Parameters<ServiceListener['restored']>[0]): void {
    this.working.add(event.partition);
    this.log.info({ ...event, seconds: Number(event.seconds.toFixed(3)) }, 'restored');
  }

  dropped(partition: number): void {
    this.working.delete(partition);
    this.metrics.dropped(partition);
  }

  released(partition: number): void {
    this.troubles.delete(partition);
    this.metrics.released(partition);
  }

  committed(commit: Commit): void {
    this.metrics.committed(commit);
    this.totals.ticks += commit.ticks;
    this.totals.estimates += commit.estimates.length;
    this.totals.rejects += commit.rejects.length;
    const now = performance.now();
    for (const { reason, message, origin } of commit.rejects) {
      if (now - (this.rejectLogged.get(reason) ?? -Infinity) < REJECT_LOG_INTERVAL) continue;
      this.rejectLogged.set(reason, now);
      this.log.warn({ reason, origin, detail: printable(message) }, 'rejected');
    }
  }

  lag(partition: number, offsets: number): void {
    this.metrics.lag(partition, offsets);
  }

  trouble(cause: string | undefined, partition?: number): void {
    if (cause !== undefined) {
      if (!this.troubles.has(partition)) this.log.warn({ partition, cause }, 'trying again');
      this.troubles.set(partition, cause);
    } else if (this.troubles.delete(partition)) this.log.info({ partition }, 'recovered');
  }

  warn(message: string): void {
    this.log.warn(message);
  }
}
