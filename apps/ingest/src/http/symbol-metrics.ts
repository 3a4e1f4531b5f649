import { alertKinds, type Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { Counter, Gauge, type Registry } from 'prom-client';
import { addGauge } from './gauge.ts';

/** A later release's kinds share one label, so that a topic's content cannot add series without limit. */
const OTHER = 'other';
const KINDS: string[] = [...alertKinds, OTHER];

const FIGURES: [name: string, help: string, read: (estimate: Estimate) => number | undefined][] = [
  ['rate', "The latest level, in the input's unit", ({ level }) => level.last],
  ['forecast_vol', 'Vol now: that expected over the next 21 steps', ({ forecast }) => forecast?.vol.value],
  ['window_vol', 'Vol over the window', ({ vol }) => vol?.value],
];

interface Series {
  label: string;
  /** In the order of `FIGURES`. One that is null in the estimate has no series. */
  figures: (number | undefined)[];
  /** In the order of `KINDS`. */
  alerts: number[];
}

/** Each symbol's rate, vols and count of alerts, for the first `most` symbols to come. */
export class SymbolMetrics {
  private readonly shown = new Map<string, Series>();
  private readonly leftOut = new Set<string>();

  /** While `catchingUp`, estimates are old: their alerts are not counted, and their figures are not shown. */
  constructor(
    registry: Registry,
    private readonly most: number,
    private readonly catchingUp: () => boolean = () => false,
  ) {
    const registers = [registry];
    FIGURES.forEach(([name, help], at) => {
      const gauge: Gauge = new Gauge({
        name: `driftline_${name}`,
        help,
        labelNames: ['symbol'],
        registers,
        collect: () => {
          gauge.reset();
          if (catchingUp()) return;
          for (const { label, figures } of this.shown.values())
            if (figures[at] !== undefined) gauge.set({ symbol: label }, figures[at]);
        },
      });
    });
    const counter: Counter = new Counter({
      name: 'driftline_alerts_total',
      help: 'New alerts since this process took the symbol on',
      labelNames: ['symbol', 'kind'],
      registers,
      collect: () => {
        counter.reset();
        for (const { label, alerts } of this.shown.values())
          KINDS.forEach((kind, at) => counter.inc({ symbol: label, kind }, alerts[at]));
      },
    });
    const help = 'Symbols that have no series of their own, because of --metrics-symbols';
    addGauge(registry, 'symbols_left_out', help, () => this.leftOut.size);
  }

  /** Gives a symbol series if there is room, and says whether it has them. Counters start at zero, for `increase()`. */
  admit(symbol: string): boolean {
    if (this.shown.has(symbol)) return true;
    if (this.shown.size >= this.most) {
      this.leftOut.add(symbol);
      return false;
    }
    this.leftOut.delete(symbol);
    // Half a surrogate pair has no UTF-8, and two symbols must not come out as one series twice.
    const label = Buffer.from(printable(symbol)).toString();
    this.shown.set(symbol, { label, figures: [], alerts: KINDS.map(() => 0) });
    return true;
  }

  /** Shows an estimate's figures, and counts none of its alerts. */
  show(estimate: Estimate): void {
    this.admit(estimate.symbol);
    const shown = this.shown.get(estimate.symbol);
    if (shown) shown.figures = FIGURES.map(([, , read]) => read(estimate));
  }

  add(estimate: Estimate): void {
    this.show(estimate);
    const shown = this.shown.get(estimate.symbol);
    if (!shown || this.catchingUp()) return;
    for (const { kind } of estimate.alerts ?? [])
      shown.alerts[KINDS.indexOf(KINDS.includes(kind) ? kind : OTHER)]++;
  }

  remove(symbol: string): void {
    this.shown.delete(symbol);
    this.leftOut.delete(symbol);
  }
}
