import { type Alert, type Estimate, mergeAlerts, type MorningRow, morningRow } from '@driftline/rates/record';
import type { Archived } from './page-data.ts';
import { MAX_POINTS, type Point, pointOf } from './point.ts';
import { Thinned } from './thinned.ts';

/** How the budget is split. An alert takes about 130 bytes. */
const SHARES = { points: 0.4, estimates: 0.45, alerts: 0.15 };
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
    filed.estimates.fit(SHARES.estimates * share);
    const most = Math.ceil((SHARES.alerts * share) / ALERT_BYTES);
    if (filed.alerts.length > most)
      Object.assign(filed, { alerts: filed.alerts.slice(-most), lacksAlerts: true });
  }
}
