import { alertsOf, type SymbolAlert } from '@driftline/client';
import { csvLines } from '@driftline/files';
import { formatMoment } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { type Format, formatFor } from './estimate-writer.ts';
import { writeText } from './standard-output.ts';

const COLUMNS = ['symbol', 'time', 'kind', 'message'] as const;
/** A longer cell pushes the rest along, so that no symbol is cut. */
const WIDTHS = [16, 19, 12, 0];

const tableLine = (cells: readonly string[]): string =>
  `${cells.map((text, at) => printable(text).padEnd(WIDTHS[at])).join('  ')}\n`;

const FORMATS: Record<Format, { heading: string; line: (alert: SymbolAlert) => string }> = {
  table: {
    heading: tableLine(COLUMNS),
    line: ({ symbol, time, kind, message }) => tableLine([symbol, formatMoment(time), kind, message]),
  },
  ndjson: { heading: '', line: (alert) => `${JSON.stringify(alert, [...COLUMNS])}\n` },
  csv: { heading: csvLines([[...COLUMNS]]), line: (alert) => csvLines([COLUMNS.map((name) => alert[name])]) },
};

/** Writes the alerts of estimates to standard output. The heading comes with the first call, alerts or none. */
export function alertWriter(format?: Format): (estimates: Estimate[]) => Promise<void> {
  const { heading, line } = FORMATS[formatFor(format)];
  const unwritten = [heading];
  return (estimates) =>
    writeText([...unwritten.splice(0), ...estimates.flatMap(alertsOf).map(line)].join(''));
}
