import { type Alert, type Estimate, mergeAlerts, type MorningRow, morningRow } from '@driftline/rates/record';
import type { Archived } from './page-data.ts';
import { MAX_POINTS, type Point, pointOf } from './point.ts';
import { Thinned } from './thinned.ts';

/** The most of a symbol's share that its charts' points and its alerts take. Whole estimates get what they leave. */
const SHARES = { points: 0.4, alerts: 0.15 };
/** The most of the whole budget that one symbol's estimates take, so that a report of one stays light. */
const MOST_FOR_ESTIMATES = 0.45;
const ALERT_BYTES = 130;
/** Steps without an estimate that make a symbol end early: enough for a daily fixing to pass a long weekend. */
const OVERDUE = 4;

interface Filed {
  row: MorningRow;
  /** Milliseconds between its observations. */
  step: number;
  points: Thinned<Point>;
  estimates: Thinned<Estimate>;
  alerts: Alert[];
  lacksAlerts: boolean;
}

/** What a report holds of its symbols, within a budget that they share evenly. Each keeps its first and last estimate. */
export class Archive {
  private readonly filed = new Map<string, Filed>();

  constructor(private readonly bytes: number) {}

  get size(): number {
    return this.filed.size;
  }

  has(symbol: string): boolean {
    return this.filed.has(symbol);
  }

  add(estimate: Estimate, label?: string): void {
    const { symbol, window } = estimate;
    const time = Date.parse(estimate.time);
    const before = this.filed.get(symbol);
    const filed: Filed = {
      points: new Thinned(),
      estimates: new Thinned(),
      lacksAlerts: false,
      ...before,
      row: morningRow(estimate, { label, alerts: before?.row.alerts }),
      step: (time - Date.parse(window.from)) / Math.max(1, window.observations - 1),
      alerts: mergeAlerts(before?.alerts ?? [], estimate.alerts),
    };
    this.filed.set(symbol, filed);
    filed.points.add(time, () => pointOf(estimate));
    filed.estimates.add(time, () => estimate);
    this.fit(filed);
  }

  symbols(): Archived[] {
    const all = [...this.filed.values()];
    const newest = Math.max(...all.map(({ row }) => Date.parse(row.time)));
    return all.map((filed) => {
      this.fit(filed);
      const { row, step, points, estimates, alerts, lacksAlerts } = filed;
      const age = newest - Date.parse(row.time);
      return {
        row: { ...row, age: age / 1000, stale: age > OVERDUE * step, status: 'finished' },
        points: points.items(),
        total: points.total,
        estimates: estimates.items(),
        alerts,
        lacksAlerts,
      };
    });
  }

  private fit(filed: Filed): void {
    const share = this.bytes / this.filed.size;
    filed.points.fit(SHARES.points * share, MAX_POINTS);
    const most = Math.ceil((SHARES.alerts * share) / ALERT_BYTES);
    if (filed.alerts.length > most)
      Object.assign(filed, { alerts: filed.alerts.slice(-most), lacksAlerts: true });
    const left = share - filed.points.bytes - filed.alerts.length * ALERT_BYTES;
    filed.estimates.fit(Math.min(left, MOST_FOR_ESTIMATES * this.bytes));
  }
}
