import type { Asked, Estimate } from '@driftline/rates/record';
import { csvLines } from './csv-lines.ts';
import { EstimateTable } from './estimate-table.ts';

/** Estimates as CSV: a header, then a row for each. */
export class EstimateCsv {
  private readonly table: EstimateTable;

  constructor(asked?: Partial<Asked>) {
    this.table = new EstimateTable(asked);
  }

  /** The estimate's line, after the header if it is the first. */
  format(estimate: Estimate): string {
    const { table } = this;
    const isFirst = table.header.length === 0;
    const row = table.row(estimate);
    return csvLines(isFirst ? [table.header.map(([name]) => name), row] : [row]);
  }
}
