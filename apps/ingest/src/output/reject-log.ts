import { formatCount } from '@driftline/present';
import { option, printable, type Reject, type RejectReason, UsageError } from '@driftline/schema';
import { openSync, writeFileSync } from 'node:fs';
import * as z from 'zod';

export const rejectOptions = {
  rejects: option(z.string().min(1).optional(), {
    value: 'FILE',
    help: 'write every input that was not used, with its reason and place, as NDJSON',
  }),
};

/** Places named for each reason in the closing count. */
const PLACES = 3;

export function rejectLines(rejects: Reject[]): string {
  return rejects.map((reject) => `${JSON.stringify(reject)}\n`).join('');
}

/** Counts rejects by reason, and keeps them all in a file if asked. */
export class RejectLog {
  readonly #byReason = new Map<RejectReason, { total: number; first: Reject[] }>();
  readonly #file?: number;

  constructor(path?: string) {
    try {
      this.#file = path === undefined ? undefined : openSync(path, 'w');
    } catch (error) {
      throw new UsageError(`--rejects: ${(error as Error).message}`);
    }
  }

  add(rejects: Reject[]): void {
    for (const reject of rejects) {
      const entry = this.#byReason.get(reject.reason) ?? { total: 0, first: [] };
      this.#byReason.set(reject.reason, entry);
      if (entry.total++ < PLACES) entry.first.push(reject);
    }
    if (this.#file !== undefined && rejects.length) {
      writeFileSync(this.#file, rejectLines(rejects));
    }
  }

  get total(): number {
    return [...this.#byReason.values()].reduce((sum, { total }) => sum + total, 0);
  }

  get reasons(): Record<string, number> {
    return Object.fromEntries([...this.#byReason].map(([reason, { total }]) => [reason, total]));
  }

  /** The closing count, for `read` ticks and rejected inputs in all. */
  summary(read: number): string {
    const { total } = this;
    return [
      `${formatCount(read)} ticks read, ${formatCount(read - total)} used, ${formatCount(total)} rejected`,
      ...this.lines(),
    ].join('\n');
  }

  /** A line per reason: how many, where the first few are, and what was wrong with the first. */
  lines(): string[] {
    return [...this.#byReason].map(([reason, { total, first }]) => {
      const places = new Set(
        first.flatMap(({ origin }) => (origin ? `${origin.source}:${origin.position}` : [])),
      );
      const where = places.size ? ` at ${[...places].join(', ')}${total > PLACES ? ', …' : ''}` : '';
      return printable(`  ${formatCount(total)} ${reason}${where} (${first[0].message})`);
    });
  }
}
