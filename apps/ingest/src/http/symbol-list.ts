import type { RunStatus } from '@driftline/client';
import { meanStep, OVERDUE_SPACINGS, type Overview } from '@driftline/dashboard';
import { type Estimate, type MorningRow, morningRow, RECENT_STEPS } from '@driftline/rates/record';
import type { EstimateStore, Head } from '../store/estimate-store.ts';
import { ALL_TIME, SymbolHistory } from '../store/symbol-history.ts';

/** Less than this, in ms, is a network's or a commit's ordinary delay. */
const LEAST_OVERDUE = 2000;

interface Listed {
  row: MorningRow;
  sequence: number;
  /** Of its last three estimates, newest first. */
  times: number[];
  /** The mean time between the window's observations. */
  step: number;
  /** When its last estimate came, by the wall clock, if it came live. */
  heard?: number;
}

function listed(estimate: Estimate, earlier: Pick<MorningRow, 'label' | 'alerts'>, times: number[]): Listed {
  const time = Date.parse(estimate.time);
  return {
    row: morningRow(estimate, earlier),
    sequence: estimate.sequence,
    times: [time, ...times.filter((each) => each < time).slice(0, 2)],
    step: meanStep(estimate),
  };
}

/** Each symbol's row of the morning view, and whether its next estimate is overdue. */
export class SymbolList {
  /** Whether any estimate has come live, rather than from history. */
  hasHeard = false;
  private readonly symbols = new Map<string, Listed>();

  /**
   * Without a wall `clock` the data is a replay or a simulation, and "now" is its newest time.
   * `periodOf` gives a symbol's `every` in ms, where that is known.
   */
  constructor(
    private readonly store: EstimateStore,
    private readonly clock?: () => number,
    private readonly periodOf: (symbol: string) => number = () => 0,
  ) {}

  /** Takes an estimate that the store has gained. One that `isLive` was made just now. */
  add(estimate: Estimate, isLive: boolean): void {
    const { symbol } = estimate;
    const head = this.store.heads.get(symbol) as Head;
    const last = this.symbols.get(symbol);
    // A symbol that is estimated anew must not keep the alerts that the store has just let go of.
    const next =
      last && estimate.sequence > last.sequence
        ? listed(estimate, { label: head.label, alerts: last.row.alerts }, last.times)
        : this.fromStore(head, estimate);
    this.symbols.set(symbol, { ...next, heard: isLive ? this.clock?.() : undefined });
    this.hasHeard ||= isLive;
  }

  /** In order of first appearance. */
  overview(state: RunStatus['state']): Overview[] {
    const all = this.all();
    const now = this.clock?.() ?? all.reduce((newest, { times }) => Math.max(newest, times[0]), -Infinity);
    return all.map((each) => {
      // A feed whose times run ahead of the clock can stop too.
      const age = Math.max(0, now - Math.min(each.times[0], each.heard ?? Infinity));
      const stale = age > this.allowance(each);
      const status = state === 'reading' || state === 'finished' ? state : stale ? 'stale' : 'current';
      return { ...each.row, age: age / 1000, stale, status };
    });
  }

  /** Whether there are symbols, and the next estimate of each is overdue. A feed that is only delayed is not silent. */
  isSilent(): boolean {
    const now = this.clock?.();
    if (now === undefined || this.store.heads.size === 0) return false;
    return this.all().every((each) => now - (each.heard ?? each.times[0]) > this.allowance(each));
  }

  /** How long a symbol may go without an estimate. The lesser of two intervals, since one may span a closure. */
  private allowance({ row, times, step }: Listed): number {
    const intervals = times.slice(1).map((time, index) => times[index] - time);
    const spacing = Math.max(
      step,
      this.periodOf(row.symbol),
      intervals.length > 0 ? Math.min(...intervals) : 0,
    );
    return Math.max(OVERDUE_SPACINGS * spacing, LEAST_OVERDUE);
  }

  /** A restart reads a symbol's estimate only when it is asked for. */
  private all(): Listed[] {
    return [...this.store.heads].map(([symbol, head]) => {
      if (!this.symbols.has(symbol)) this.symbols.set(symbol, this.fromStore(head));
      return this.symbols.get(symbol) as Listed;
    });
  }

  private fromStore(head: Head, given?: Estimate): Listed {
    const history = new SymbolHistory(this.store, head);
    const estimate = given ?? (JSON.parse(history.latest()) as Estimate);
    const alerts = history.alerts({ ...ALL_TIME, to: head.time }, 4 * RECENT_STEPS);
    return listed(estimate, { label: head.label, alerts }, history.lastTimes(3));
  }
}
