import { EstimateCsv } from '@driftline/files';
import type { PipelineConfig } from '@driftline/pipeline';
import { type ModelName, models } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { option } from '@driftline/schema';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import * as z from 'zod';
import { rollingTable } from './line.ts';
import { summary } from './summary.ts';

const formatSchema = z.enum(['table', 'ndjson', 'csv']);
export type Format = z.infer<typeof formatSchema>;

export const outputOptions = {
  format: option(formatSchema.optional(), {
    value: 'table|ndjson|csv',
    help: 'the output (default: a table on a terminal, NDJSON in a pipe)',
  }),
};

export function formatFor(given?: Format): Format {
  return given ?? (process.stdout.isTTY ? 'table' : 'ndjson');
}

/** Writes text, and waits while the reader is behind. */
export async function writeText(text: string, stream: Writable = process.stdout): Promise<void> {
  if (text && !stream.write(text)) await once(stream, 'drain');
}

/** A line for each rolling estimate, and a summary for a final one. `beside` adds to the end of each line. */
export function tableFormatter(beside?: {
  heading: string;
  line(estimate: Estimate): string;
}): (estimate: Estimate) => string {
  let started = false;
  const next = rollingTable();
  return (estimate) => {
    const gap = started ? '\n' : '';
    started = true;
    if (estimate.final) return gap + summary(estimate);
    const { heading, line } = next(estimate);
    const lines = [heading && heading + (beside?.heading ?? ''), line + (beside?.line(estimate) ?? '')];
    return lines.map((text) => (text ? `${text.trimEnd()}\n` : '')).join('');
  };
}

function formatter(format: Format, config?: PipelineConfig): (estimate: Estimate) => string {
  if (format === 'table') return tableFormatter();
  if (format === 'ndjson') return (estimate) => `${JSON.stringify(estimate)}\n`;
  const csv = new EstimateCsv({
    paramsOf: (model) => Object.keys(models[model as ModelName]?.defaults ?? {}),
    forecastSteps: config?.common.settings.forecastSteps,
  });
  return (estimate) => csv.format(estimate);
}

/** Writes estimates to standard output. */
export function estimateWriter(
  format?: Format,
  config?: PipelineConfig,
): (estimates: Estimate[]) => Promise<void> {
  const text = formatter(formatFor(format), config);
  return (estimates) => writeText(estimates.map(text).join(''));
}
