import { UsageError } from '@driftline/schema';
import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { type Cell, type Row, type RowBlock, textOf, toCell } from '../cells/cell.ts';
import { listNames } from '../table/names.ts';
import { damaged } from './bytes.ts';
import { lookAhead } from './look-ahead.ts';
import { zonedColumns } from './parquet-zones.ts';
import type { Table } from './table.ts';

const BLOCK_ROWS = 4096;
const HEAD_ROWS = 32_768;

export interface ParquetOptions {
  /** Whether times without a zone are local, and so must be given as text. */
  localTimes: boolean;
  onBytes?: (count: number) => void;
}

/** A Parquet file, by path or whole, one row group at a time. */
export async function openParquet(source: string | Buffer, options: ParquetOptions): Promise<Table> {
  try {
    const file =
      typeof source === 'string' ? await asyncBufferFromFile(source) : new Uint8Array(source).buffer;
    const metadata = await parquetMetadataAsync(file);
    const fields = parquetSchema(metadata).children;
    refuseNested(fields);
    const elements = fields.map(({ element }) => element);
    const zoned = await zonedColumns(metadata);
    const converters = elements.map((element) => zoned.get(element.name) ?? converter(element, options));
    const blocks = readBlocks(file, metadata, converters, options);
    const start = await lookAhead(blocks, ({ rows }) => rows.length, HEAD_ROWS);
    return { format: 'Parquet', columns: elements.map(({ name }) => name), ...start };
  } catch (error) {
    throw damaged('Parquet', error);
  }
}

/** A rate and its time take two plain columns. Lists and structs beside those are passed over. */
function refuseNested(fields: SchemaTree[]): void {
  const nested = fields
    .filter(({ children, element }) => children.length > 0 || element.repetition_type === 'REPEATED')
    .map(({ element }) => element.name);
  if (nested.length > 0 && fields.length - nested.length < 2) {
    throw new UsageError(
      `its values are in lists or structs (${listNames(nested, 8)}); write a row for each time, as pandas' explode does`,
    );
  }
}

function converter(
  { type, logical_type: logical }: SchemaElement,
  options: ParquetOptions,
): (value: unknown) => Cell {
  // A 32-bit 5.31 is 5.309999942779541 as a double.
  if (type === 'FLOAT') return (value) => (typeof value === 'number' ? Number(value.toPrecision(7)) : '');
  if (logical?.type === 'TIME') {
    const perMillisecond = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 }[logical.unit];
    return (value) => (value === null ? '' : textOf(new Date(Number(value) / perMillisecond)).slice(11, -1));
  }
  if (options.localTimes && logical?.type === 'TIMESTAMP' && !logical.isAdjustedToUTC) {
    return (value) => textOf(toCell(value)).slice(0, -1);
  }
  return toCell;
}

async function* readBlocks(
  file: AsyncBuffer,
  metadata: FileMetaData,
  converters: ((value: unknown) => Cell)[],
  { onBytes }: ParquetOptions,
): AsyncGenerator<RowBlock> {
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    let rows: Row[] = [];
    const onComplete = (read: unknown[][]): void => void (rows = read as Row[]);
    await parquetRead({ file, metadata, compressors, rowStart, rowEnd, onComplete }).catch(
      (error: unknown) => {
        throw damaged('Parquet', error);
      },
    );
    for (const row of rows) {
      for (let column = 0; column < row.length; column++) row[column] = converters[column](row[column]);
    }
    onBytes?.((file.byteLength * rows.length) / Number(metadata.num_rows) || 0);
    for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
      yield { rows: rows.slice(first, first + BLOCK_ROWS), firstLine: rowStart + first + 1 };
    }
    rowStart = rowEnd;
  }
}
