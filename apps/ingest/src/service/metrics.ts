import type { Commit } from '@driftline/kafka';
import { rejectReasons, type Tick } from '@driftline/schema';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { addGauge } from '../http/gauge.ts';
import { SymbolMetrics } from '../http/symbol-metrics.ts';

interface Partition {
  /** The symbols in its state. */
  held: () => string[];
  /** By symbol, when this process last read a tick, or else loaded the symbol. */
  heard: Map<string, number>;
}

/** What `/metrics` shows of the Kafka service. Counts are of committed work, so a crash adds nothing twice. */
export class ServiceMetrics {
  readonly registry = new Registry();
  private readonly partitions = new Map<number, Partition>();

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
    const times = (): number[] => [...this.partitions.values()].flatMap(({ heard }) => [...heard.values()]);
    addGauge(this.registry, 'symbols', 'Symbols that this process holds', () => times().length);
    addGauge(this.registry, 'stale_symbols', 'Symbols without a tick for --stale-after', () => {
      const since = performance.now() - staleAfter;
      return times().filter((time) => time < since).length;
    });
  }

  loaded(partition: number, held: () => string[]): void {
    const now = performance.now();
    const heard = new Map(held().map((symbol) => [symbol, now]));
    this.partitions.set(partition, { held, heard });
    for (const symbol of heard.keys()) this.bySymbol.admit(symbol);
    this.restores.inc();
  }

  read(partition: number, ticks: Tick[]): void {
    const heard = this.partitions.get(partition)?.heard;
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
    const own = this.partitions.get(partition);
    if (!own) return; // the commit was in flight when its partition was dropped
    for (const estimate of estimates)
      if (estimate.final) this.bySymbol.remove(estimate.symbol);
      else this.bySymbol.add(estimate);
    // A symbol that retires has a final estimate. Neither it nor one that was refused is in the state.
    if (estimates.some(({ final }) => final) || rejects.some(({ reason }) => reason === 'too-many-symbols'))
      this.keepOnly(new Set(own.held()), own);
  }

  lag(partition: number, offsets: number): void {
    this.lags.set({ partition }, offsets);
  }

  dropped(partition: number): void {
    const own = this.partitions.get(partition);
    if (own) this.keepOnly(new Set(), own);
    this.partitions.delete(partition);
  }

  released(partition: number): void {
    this.lags.remove({ partition });
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `driftline_${name}`, help, registers: [this.registry] };
  }

  private keepOnly(symbols: Set<string>, { heard }: Partition): void {
    for (const symbol of heard.keys()) {
      if (symbols.has(symbol)) continue;
      heard.delete(symbol);
      this.bySymbol.remove(symbol);
    }
  }
}
