import { EstimateParquet } from '@driftline/files';
import type { PipelineConfig } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import { option, type OptionsOut, toggle, UsageError } from '@driftline/schema';
import * as z from 'zod';
import { estimateWriter, formatFor, type Labels } from './estimate-writer.ts';
import { askedOf, type LineFormat, lineFormatter } from './line-format.ts';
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
  /** How another thread may write the next estimates' lines in its place, if that is possible yet. */
  lineFormat?(): LineFormat | undefined;
}

/** What a writer needs of a `FileRun`. */
interface Run {
  config: PipelineConfig;
  labels: Labels;
  /** Not known until the first tick. */
  hasOnlyDates: boolean;
}

function parquetWriter(run: Run): ReplayWriter {
  if (process.stdout.isTTY) throw new UsageError('--format parquet is binary; add > FILE.parquet');
  let opened: Promise<EstimateParquet> | undefined;
  const open = (): Promise<EstimateParquet> =>
    (opened ??= EstimateParquet.open({ ...askedOf(run.config), hasOnlyDates: run.hasOnlyDates }));
  return {
    async write(estimates) {
      const parquet = await open();
      await writeText(Buffer.concat(estimates.map((estimate) => parquet.add(estimate))));
    },
    end: async () => writeText((await open()).end()),
  };
}

function lineWriter(name: LineFormat['name'], run: Run): ReplayWriter {
  let lineOf: (estimate: Estimate) => string;
  let format: LineFormat | undefined;
  return {
    write(estimates) {
      const { config, hasOnlyDates } = run;
      lineOf ??= lineFormatter({ name, hasOnlyDates }, config);
      format ??= { name, hasOnlyDates, first: estimates[0] };
      return writeText(estimates.map(lineOf).join(''));
    },
    end: () => Promise.resolve(),
    lineFormat: () => (name === 'ndjson' ? { name } : format),
  };
}

/** Rolling estimates a line each as they come, and at the end the morning view. */
function tableWriter({ config, labels }: Run, details: boolean): ReplayWriter {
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

/** Writes a replay's estimates to standard output. */
export function replayWriter(
  { format, details }: OptionsOut<typeof replayOutputOptions>,
  run: Run,
): ReplayWriter {
  if (format === 'parquet') return parquetWriter(run);
  const name = formatFor(format);
  return name === 'table' ? tableWriter(run, details) : lineWriter(name, run);
}
