import { Readable } from 'node:stream';
import { Archive, type Presentation, type Report } from '@driftline/dashboard';
import type { Estimate } from '@driftline/rates/record';
import { replaceFile } from '../output/destination.ts';
import { renderPage } from './page.ts';

/** With these, a report stays small enough to mail however long or wide the replay. */
export const MAX_SYMBOLS = 100;
const HISTORY_BYTES = 3 * 2 ** 20;

export interface ReportCollector {
  add(estimates: readonly Estimate[]): void;
  /** Writes the dashboard as one HTML file. */
  write(path: string): Promise<void>;
}

/** Gathers what a report shows: each symbol's latest estimate, and its history thinned evenly. */
export function collectReport({
  title,
  labels,
}: Pick<Presentation, 'title' | 'labels'> = {}): ReportCollector {
  const archive = new Archive({ bytes: HISTORY_BYTES });
  const latest = new Map<string, Estimate>();
  const omitted = new Set<string>();
  return {
    add(estimates) {
      for (const estimate of estimates) {
        if (latest.size < MAX_SYMBOLS || latest.has(estimate.symbol)) {
          latest.set(estimate.symbol, estimate);
          archive.add(estimate);
        } else omitted.add(estimate.symbol);
      }
    },
    async write(path) {
      const report: Report = {
        title,
        overview: archive.overview(),
        series: [...latest.values()].map((estimate) => ({
          estimate,
          label: labels?.get(estimate.symbol),
          points: archive.points(estimate.symbol),
          alerts: archive.alerts(estimate.symbol),
        })),
        omitted: omitted.size,
      };
      await writeReport(path, await renderPage('report', report));
    },
  };
}

export function writeReport(path: string, page: string): Promise<void> {
  return replaceFile('--report', path, Readable.from(page));
}
