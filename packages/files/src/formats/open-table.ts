import { UsageError } from '@driftline/schema';
import type { ReadSettings } from '../options.ts';
import { type Input, openBytes, readWhole } from './bytes.ts';
import type { Table } from './table.ts';
import { openText } from './text.ts';

/** Opens an input of any format. The libraries for Parquet and xlsx are loaded only for those. */
export async function openTable(input: Input, settings: ReadSettings, live = false): Promise<Table> {
  const { container, compressed, chunks } = await openBytes(input);
  switch (container) {
    case 'text':
      return openText(chunks, settings, live ? 'live' : input.size === undefined ? 'pipe' : 'file');
    case 'zip': {
      const { openWorkbook } = await import('./workbook.ts');
      return openWorkbook(await readWhole(chunks, 'a workbook'), settings.sheet);
    }
    case 'parquet': {
      const { openParquet } = await import('./parquet.ts');
      const localTimes = settings.timezone !== undefined;
      return input.size === undefined || compressed
        ? openParquet(await readWhole(chunks, 'piped or gzipped Parquet'), { localTimes })
        : openParquet(input.path, { localTimes, onBytes: input.onBytes });
    }
    case 'xls':
      throw new UsageError('it is an old (.xls) or password-protected workbook; save it as xlsx or CSV');
  }
}
