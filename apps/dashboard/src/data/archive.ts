import { type Alert, type Estimate, type MorningRow, morningRow } from '@driftline/rates/record';
import { History } from './history.ts';
import type { Overview } from './overview.ts';
import type { Point } from './point.ts';

/** Spacings without an estimate that make a symbol stale: enough for a daily fixing to pass a long weekend. */
const OVERDUE = 4;

interface Filed {
  line: MorningRow;
  time: number;
  /** Milliseconds from one of its estimates to the next. */
  spacing: number;
  history: History;
}

export interface ArchiveOptions {
  /** The budget for all histories together. Each symbol keeps at least one point. */
  bytes: number;
  /** The time now. Default: the newest time of any estimate. */
  clock?: () => number;
}

/** What the page needs of every symbol, beside its latest estimate: a line for the list, and its history. */
export class Archive {
  private readonly symbols = new Map<string, Filed>();
  private bytes = 0;
  private newest = -Infinity;
  /** The most points that a history may have before the budget is at risk. */
  private share = Infinity;

  constructor(private readonly options: ArchiveOptions) {}

  add(estimate: Estimate): void {
    const { symbol, window } = estimate;
    const time = Date.parse(estimate.time);
    const previous = this.symbols.get(symbol);
    const step = (time - Date.parse(window.from)) / Math.max(1, window.observations - 1);
    const interval = previous ? time - previous.time || previous.spacing : 0;
    const history = previous?.history ?? new History();
    const line = morningRow(estimate, previous?.line);
    this.symbols.set(symbol, { line, time, spacing: Math.max(step, interval), history });
    this.newest = Math.max(this.newest, time);

    this.bytes -= history.bytes;
    history.add(estimate, time);
    if (history.length > this.share) history.halve();
    this.bytes += history.bytes;
    while (this.bytes > this.options.bytes && this.share > 1) this.thinLongest();
  }

  /** In order of first appearance. */
  overview(): Overview[] {
    const now = this.options.clock?.() ?? this.newest;
    return [...this.symbols.values()].map(({ line, time, spacing }) => ({
      ...line,
      age: Math.max(0, now - time) / 1000,
      stale: now - time > OVERDUE * spacing,
      status: 'finished',
    }));
  }

  points(symbol: string): Point[] {
    return this.symbols.get(symbol)?.history.points() ?? [];
  }

  /** Its latest alerts, oldest first. */
  alerts(symbol: string): Alert[] {
    return this.symbols.get(symbol)?.history.alerts() ?? [];
  }

  private thinLongest(): void {
    const histories = [...this.symbols.values()].map(({ history }) => history);
    const longest = histories.reduce((most, { length }) => Math.max(most, length), 0);
    this.share = Math.max(1, longest - 1);
    this.bytes = 0;
    for (const history of histories) {
      if (history.length > this.share) history.halve();
      this.bytes += history.bytes;
    }
  }
}
