import { type Alert, type Estimate, mergeAlerts, type MorningRow, morningRow } from '@driftline/rates/record';
import { meanStep, OVERDUE_SPACINGS } from './overview.ts';
import type { Archived } from './page-data.ts';
import { MAX_POINTS, type Point, pointOf } from './point.ts';
import { Thinned } from './thinned.ts';

/** The most of a symbol's share that its charts' points and its alerts take. Whole estimates get what they leave. */
const SHARES = { points: 0.4, alerts: 0.15 };
/** The most of the whole budget that one symbol's estimates take, so that a report of one stays light. */
const MOST_FOR_ESTIMATES = 0.45;
const ALERT_BYTES = 130;

interface SymbolArchive {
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
  private readonly bySymbol = new Map<string, SymbolArchive>();

  constructor(private readonly bytes: number) {}

  get size(): number {
    return this.bySymbol.size;
  }

  has(symbol: string): boolean {
    return this.bySymbol.has(symbol);
  }

  add(estimate: Estimate, label?: string): void {
    const { symbol } = estimate;
    const time = Date.parse(estimate.time);
    const before = this.bySymbol.get(symbol);
    const own: SymbolArchive = {
      points: new Thinned(),
      estimates: new Thinned(),
      lacksAlerts: false,
      ...before,
      row: morningRow(estimate, { label, alerts: before?.row.alerts }),
      step: meanStep(estimate),
      alerts: mergeAlerts(before?.alerts ?? [], estimate.alerts),
    };
    this.bySymbol.set(symbol, own);
    own.points.add(time, () => pointOf(estimate));
    own.estimates.add(time, () => estimate);
    this.fit(own);
  }

  symbols(): Archived[] {
    const all = [...this.bySymbol.values()];
    const newest = Math.max(...all.map(({ row }) => Date.parse(row.time)));
    return all.map((own) => {
      this.fit(own);
      const { row, step, points, estimates, alerts, lacksAlerts } = own;
      const age = newest - Date.parse(row.time);
      return {
        row: { ...row, age: age / 1000, stale: age > OVERDUE_SPACINGS * step, status: 'finished' },
        points: points.items(),
        total: points.total,
        estimates: estimates.items(),
        alerts,
        lacksAlerts,
      };
    });
  }

  private fit(own: SymbolArchive): void {
    const share = this.bytes / this.bySymbol.size;
    own.points.fit(SHARES.points * share, MAX_POINTS);
    const most = Math.ceil((SHARES.alerts * share) / ALERT_BYTES);
    if (own.alerts.length > most) Object.assign(own, { alerts: own.alerts.slice(-most), lacksAlerts: true });
    const left = share - own.points.bytes - own.alerts.length * ALERT_BYTES;
    own.estimates.fit(Math.min(left, MOST_FOR_ESTIMATES * this.bytes));
  }
}
