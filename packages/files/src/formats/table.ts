import type { RowBlock } from '../cells/cell.ts';
import type { LookedAhead } from './look-ahead.ts';

/** An input of any format as rows. Its layout is worked out from the head. */
export interface Table extends LookedAhead<RowBlock> {
  format: string;
  /** The names of the columns, where the format keeps them apart from the rows. */
  columns?: string[];
  /** What separates cells, in delimited text. */
  separator?: string;
  /** Each row is one cell, which holds a JSON record of ticks as feeds send them. */
  tickRecords?: boolean;
}
