import type { Commit } from '@driftline/kafka';
import { rejectReasons, type Tick } from '@driftline/schema';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { SymbolMetrics } from '../http/symbol-metrics.ts';

/** What `/metrics` shows of the Kafka service. Counts are of committed work, so a crash adds nothing twice. */
export class ServiceMetrics {
  readonly registry = new Registry();
  /** By partition and symbol, when this process last read a tick, or else loaded the symbol. */
  private readonly heard = new Map<number, Map<string, number>>();

  private readonly ticks = new Counter(this.named('ticks_total', 'Ticks read, used or not'));
  private readonly routed = new Counter(
    this.named('routed_total', "Ticks sent on to their symbol's partition"),
  );
  private readonly estimates = new Counter(this.named('estimates_total', 'Estimates published'));
  private readonly rejects = new Counter({
    ...this.named('rejects_total', 'Ticks not used'),
    labelNames: ['reason'],
  });
  private readonly restores = new Counter(
    this.named('restores_total', "Times that a partition's state was loaded"),
  );
  private readonly commits = new Histogram({
    ...this.named('commit_seconds', 'The length of a transaction'),
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
  });
  private readonly lags = new Gauge({
    ...this.named('lag_offsets', 'Offsets of the ticks topic that are not yet committed'),
    labelNames: ['partition'],
  });

  private readonly bySymbol: SymbolMetrics;

  constructor({ staleAfter, metricsSymbols }: { staleAfter: number; metricsSymbols: number }) {
    this.bySymbol = new SymbolMetrics(this.registry, metricsSymbols);
    for (const reason of Object.keys(rejectReasons)) this.rejects.inc({ reason }, 0);
    const times = (): number[] => [...this.heard.values()].flatMap((symbols) => [...symbols.values()]);
    this.addGauge('symbols', 'Symbols that this process holds', () => times().length);
    this.addGauge('stale_symbols', 'Symbols without a tick for --stale-after', () => {
      const since = performance.now() - staleAfter;
      return times().filter((time) => time < since).length;
    });
  }

  loaded(partition: number, symbols: string[]): void {
    const now = performance.now();
    this.heard.set(partition, new Map(symbols.map((symbol) => [symbol, now])));
    for (const symbol of symbols) this.bySymbol.expect(symbol);
    this.restores.inc();
  }

  read(partition: number, ticks: Tick[]): void {
    const heard = this.heard.get(partition);
    const now = Math.floor(performance.now());
    let last: string | undefined;
    for (const { symbol } of ticks) if (symbol !== last) heard?.set((last = symbol), now);
  }

  committed({ partition, ticks, routed, estimates, rejects, seconds }: Commit): void {
    this.ticks.inc(ticks);
    this.routed.inc(routed);
    this.estimates.inc(estimates.length);
    this.commits.observe(seconds);
    for (const { reason } of rejects) this.rejects.inc({ reason });
    // A commit that was in flight may end after its partition was dropped.
    if (this.heard.has(partition)) for (const estimate of estimates) this.bySymbol.add(estimate);
  }

  lag(partition: number, offsets: number): void {
    this.lags.set({ partition }, offsets);
  }

  dropped(partition: number): void {
    for (const symbol of this.heard.get(partition)?.keys() ?? []) this.bySymbol.remove(symbol);
    this.heard.delete(partition);
  }

  released(partition: number): void {
    this.lags.remove({ partition });
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `driftline_${name}`, help, registers: [this.registry] };
  }

  private addGauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.named(name, help), collect: () => gauge.set(read()) });
  }
}
