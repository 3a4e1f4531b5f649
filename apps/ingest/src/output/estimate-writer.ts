import type { PipelineConfig } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import { option, printable } from '@driftline/schema';
import * as z from 'zod';
import { lineFormatter } from './line-format.ts';
import { rollingTable } from './line.ts';
import { writeText } from './standard-output.ts';
import { summary } from './summary.ts';

const formatSchema = z.enum(['table', 'ndjson', 'csv']);
export type Format = z.infer<typeof formatSchema>;

/** What a file calls its symbols, for people. */
export type Labels = ReadonlyMap<string, string>;

export const outputOptions = {
  format: option(formatSchema.optional(), {
    value: 'table|ndjson|csv',
    help: 'the output (default: a table on a terminal, NDJSON in a pipe)',
  }),
};

export function formatFor(given?: Format): Format {
  return given ?? (process.stdout.isTTY ? 'table' : 'ndjson');
}

/** A line for each rolling estimate, and a summary for a final one. `beside` adds to the end of each line. */
export function tableFormatter(
  beside?: {
    heading: string;
    line(estimate: Estimate): string;
  },
  labels?: Labels,
): (estimate: Estimate) => string {
  let started = false;
  const next = rollingTable();
  return (estimate) => {
    const gap = started ? '\n' : '';
    started = true;
    if (estimate.final) return gap + summary(estimate, labels?.get(estimate.symbol));
    const { heading, line } = next(estimate);
    const lines = [heading && heading + (beside?.heading ?? ''), line + (beside?.line(estimate) ?? '')];
    return lines.map((text) => (text ? `${text.trimEnd()}\n` : '')).join('');
  };
}

/** The rolling table, in which each symbol's first line ends with its label. */
function labelledTable(labels?: Labels): (estimate: Estimate) => string {
  const line = ({ symbol, sequence }: Estimate): string =>
    (sequence === 1 && printable(labels?.get(symbol) ?? '')) || '';
  return tableFormatter({ heading: '', line }, labels);
}

/** Writes estimates to standard output. */
export function estimateWriter(
  format?: Format,
  config?: PipelineConfig,
  labels?: Labels,
): (estimates: Estimate[]) => Promise<void> {
  const name = formatFor(format);
  const text =
    name === 'table' ? labelledTable(labels) : lineFormatter({ name, hasOnlyDates: false }, config);
  return (estimates) => writeText(estimates.map(text).join(''));
}
