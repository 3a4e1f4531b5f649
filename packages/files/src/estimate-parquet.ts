import type { Asked, Column, Estimate } from '@driftline/rates/record';
import type * as Parquet from 'hyparquet-writer';
import * as z from 'zod';
import { EstimateTable } from './estimate-table.ts';

/** Rows that are held before they are written. */
const ROW_GROUP = 10_000;

interface ColumnType {
  type: Parquet.BasicType;
  encode(value: never): unknown;
}

const NUMBER: ColumnType = { type: 'DOUBLE', encode: Number };
const INTEGER: ColumnType = { type: 'INT64', encode: BigInt };
const BOOLEAN: ColumnType = { type: 'BOOLEAN', encode: Boolean };
const TIME: ColumnType = { type: 'TIMESTAMP', encode: (text: string) => new Date(text) };
const TEXT: ColumnType = {
  type: 'STRING',
  encode: (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value)),
};

function typeOf([, value, schema]: Column): ColumnType {
  if (!schema) return typeof value === 'string' ? TEXT : NUMBER;
  if (schema instanceof z.ZodLiteral) return typeof value === 'number' ? INTEGER : TEXT;
  if (schema instanceof z.ZodNumber) return schema.format === 'safeint' ? INTEGER : NUMBER;
  if (schema instanceof z.ZodBoolean) return BOOLEAN;
  return schema instanceof z.ZodISODateTime ? TIME : TEXT;
}

/** Estimates as a Parquet file, with the columns of `EstimateCsv`. Their types follow from the schema, not the figures. */
export class EstimateParquet {
  private columns: (Parquet.ColumnSource & ColumnType & { data: unknown[] })[] = [];
  private readonly bytes: Parquet.ByteWriter;
  private writer?: Parquet.ParquetWriter;

  private constructor(
    private readonly library: typeof Parquet,
    private readonly table: EstimateTable,
  ) {
    this.bytes = new library.ByteWriter();
  }

  static async open(asked?: Partial<Asked>): Promise<EstimateParquet> {
    return new EstimateParquet(await import('hyparquet-writer'), new EstimateTable(asked));
  }

  /** Takes an estimate, and gives the file's next bytes: none until a row group is full. */
  add(estimate: Estimate): Uint8Array {
    const row = this.table.row(estimate);
    if (this.columns.length === 0) this.define(this.table.header);
    this.columns.forEach((column, at) =>
      column.data.push(row[at] == null ? null : column.encode(row[at] as never)),
    );
    if (this.columns[0].data.length === ROW_GROUP) this.writeGroup();
    return this.take();
  }

  /** The rest of the file. With no estimate, it is an empty table of the columns that name one. */
  end(): Uint8Array {
    if (this.columns.length === 0)
      this.define([
        ['symbol', ''],
        ['time', null, z.iso.datetime()],
        ['final', null, z.boolean()],
      ]);
    void this.writeGroup().finish();
    return this.take();
  }

  private define(header: Column[]): void {
    this.columns = header.map((column) => ({ name: column[0], ...typeOf(column), nullable: true, data: [] }));
  }

  private writeGroup(): Parquet.ParquetWriter {
    const { library, bytes, columns: columnData } = this;
    this.writer ??= new library.ParquetWriter({
      writer: bytes,
      schema: library.schemaFromColumnData({ columnData }),
    });
    void this.writer.write({ columnData, rowGroupSize: ROW_GROUP });
    for (const column of columnData) column.data = [];
    return this.writer;
  }

  private take(): Uint8Array {
    const written = new Uint8Array(this.bytes.getBuffer());
    this.bytes.index = 0; // its `offset` goes on counting, as the footer needs
    return written;
  }
}
