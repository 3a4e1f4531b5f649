import { EstimateCsv, EstimateParquet } from '@driftline/files';
import type { PipelineConfig } from '@driftline/pipeline';
import type { Asked, Estimate } from '@driftline/rates/record';
import { option, type OptionsOut, toggle, UsageError } from '@driftline/schema';
import * as z from 'zod';
import { askedOf, estimateWriter, formatFor, type Labels } from './estimate-writer.ts';
import { MorningView } from './morning-view.ts';
import { writeText } from './standard-output.ts';

export const replayOutputOptions = {
  format: option(z.enum(['table', 'ndjson', 'csv', 'parquet']).optional(), {
    value: 'table|ndjson|csv|parquet',
    help: 'the output (default: a table on a terminal, NDJSON in a pipe)',
  }),
  details: option(toggle, {
    help: 'in the table of several symbols, also print each in full (default: under --with or --only)',
  }),
};

/** Output that has an end. */
interface ReplayWriter {
  write(estimates: Estimate[]): Promise<void>;
  end(): Promise<void>;
}

async function parquetWriter(asked: Asked): Promise<ReplayWriter> {
  if (process.stdout.isTTY) throw new UsageError('--format parquet is binary; add > FILE.parquet');
  const parquet = await EstimateParquet.open(asked);
  return {
    write: (estimates) => writeText(Buffer.concat(estimates.map((estimate) => parquet.add(estimate)))),
    end: () => writeText(parquet.end()),
  };
}

function csvWriter(asked: Asked): ReplayWriter {
  const csv = new EstimateCsv(asked);
  return {
    write: (estimates) => writeText(estimates.map((estimate) => csv.format(estimate)).join('')),
    end: () => Promise.resolve(),
  };
}

/** Rolling estimates a line each as they come, and at the end the morning view. */
function tableWriter(config: PipelineConfig, labels: Labels, details: boolean): ReplayWriter {
  const { only, with: added } = config.common.settings;
  const view = new MorningView(labels, details || only !== undefined || added.length > 0);
  const writeLines = estimateWriter('table', config, labels);
  let gap = '';
  return {
    write(estimates) {
      for (const estimate of estimates) view.add(estimate);
      const rolling = estimates.filter(({ final }) => !final);
      if (rolling.length > 0) gap = '\n';
      return writeLines(rolling);
    },
    end: () => writeText(gap + view.blocks().join('\n')),
  };
}

export function printsNdjson({ format }: OptionsOut<typeof replayOutputOptions>): boolean {
  return format !== 'parquet' && formatFor(format) === 'ndjson';
}

/** Writes a replay's estimates to standard output. */
export async function replayWriter(
  { format, details }: OptionsOut<typeof replayOutputOptions>,
  run: { config: PipelineConfig; labels: Labels; hasOnlyDates: boolean },
): Promise<ReplayWriter> {
  const { config, labels } = run;
  const asked = { ...askedOf(config), hasOnlyDates: () => run.hasOnlyDates };
  if (format === 'parquet') return parquetWriter(asked);
  if (format === 'csv') return csvWriter(asked);
  if (formatFor(format) === 'table') return tableWriter(config, labels, details);
  return { write: estimateWriter('ndjson'), end: () => Promise.resolve() };
}
