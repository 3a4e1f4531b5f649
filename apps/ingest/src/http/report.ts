import { Readable } from 'node:stream';
import type { ConfigOptions, RunRecord } from '@driftline/client';
import { Archive, type Report } from '@driftline/dashboard';
import type { Estimate } from '@driftline/rates/record';
import { replaceFile } from '../output/destination.ts';
import type { Provenance } from '../store/estimate-store.ts';
import { renderPage } from './page.ts';

/** With these, a report stays small enough to mail however long or wide the replay. */
export const MAX_SYMBOLS = 100;
const HISTORY_BYTES = 7e6;

export interface ReportCollector {
  add(estimates: readonly Estimate[]): void;
  /** Writes the dashboard as one HTML file. */
  write(path: string, run: RunRecord): Promise<void>;
}

/** Gathers what a report shows: each symbol's latest estimate, and its history thinned evenly. */
export function collectReport({ labels, optionsOf }: Provenance): ReportCollector {
  const archive = new Archive(HISTORY_BYTES);
  const configs = new Map<string, ConfigOptions | undefined>();
  const omitted = new Set<string>();
  return {
    add(estimates) {
      for (const estimate of estimates) {
        const { symbol, config } = estimate;
        if (archive.size < MAX_SYMBOLS || archive.has(symbol)) archive.add(estimate, labels?.get(symbol));
        else omitted.add(symbol);
        if (!configs.has(config)) configs.set(config, optionsOf?.(estimate));
      }
    },
    async write(path, run) {
      const known = [...configs.values()].filter((options) => options !== undefined);
      const report: Report = { run, configs: known, symbols: archive.symbols(), omitted: omitted.size };
      await writeReport(path, await renderPage('report', report));
    },
  };
}

export function writeReport(path: string, page: string): Promise<void> {
  return replaceFile('--report', path, Readable.from(page));
}
