import { Gauge, type Registry } from 'prom-client';

/** Adds `driftline_<name>`, a gauge that is read at each scrape. */
export function addGauge(registry: Registry, name: string, help: string, read: () => number): void {
  const gauge: Gauge = new Gauge({
    name: `driftline_${name}`,
    help,
    registers: [registry],
    collect: () => gauge.set(read()),
  });
}
