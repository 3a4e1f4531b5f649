// How a section reads to a person, as data. Numbers stay in the estimate's unit, beside the measure that shows them.
import type { Figure, Unit } from '@driftline/schema';
import type { Measure, Measures } from './measures.ts';

/** Where a view is shown, and how quantities read there. */
export interface Medium extends Measures {
  name: 'terminal' | 'page';
  unit: Unit | null;
  /** The latest level of the rate. */
  last: number;
  stepsPerYear: number;
  /** What to say in place of a field that is null. */
  whyAbsent: (field: string) => string;
}

/** A figure that a reader looks for first: a tile on the page, a line in the terminal. */
export interface Headline {
  label: string;
  /** Its path in the estimate, such as `drift.beta`. */
  field: string;
  value: Figure | number | string | null;
  measure?: Measure;
  remark?: string;
}

/** A table's cell. The terminal has no room for its `detail`. A `shade` from −1 to 1 tints it on the page. */
export type Cell = string | { text: string; detail?: string; warning?: boolean; shade?: number };

/** Named rows of cells. The last cell of a short row spans the rest. */
export interface Table {
  title: string;
  caption?: string;
  headings: string[];
  rows: [name: Cell, ...cells: Cell[]][];
}

/** A line's values; a null is a hole. */
export type Values = (number | null)[];

/** A range around a line. An end is null where it is unbounded. */
export interface Band {
  label: string;
  ends: [low: Values, high: Values];
}

/** One line of a chart. */
export interface Line {
  label: string;
  colour?: 'blue' | 'green' | 'orange' | 'purple' | 'red' | 'ink' | 'muted';
  values: Values;
  /** Where the values lie, if not at the chart's own `x`. */
  x?: number[];
  /** Its 95% band. */
  band?: Band['ends'];
  /** Other bands, the widest first. */
  fan?: Band[];
  /**
   * `dots` mark each value on the line; `stacked` areas lie on one another; a `backdrop` is an area on its own scale,
   * along the foot of the chart.
   */
  style?: 'dashed' | 'thin' | 'dots' | 'bars' | 'stacked' | 'backdrop';
}

/** Lines over one ascending axis. If the first has no values, the page says why `field` is null. */
export interface Chart {
  title: string;
  caption: string;
  field: string;
  /** With `names`, the values are 0, 1, 2 and so on, and each is shown by its name. */
  x: Measure & { label: string; values: number[]; names?: string[] };
  y: Measure & { label: string };
  lines: Line[];
  /** What the vertical axis must hold. Default: zero, the lines, and most of their bands. */
  extent?: Values;
  /** A vertical rule. */
  marker?: { x: number; label: string };
  /** A plot of the first line, or a table of a few points of each. Default: the terminal leaves it out. */
  inTerminal?: 'plot' | 'table';
}

/** All that is shown of a section. */
export interface Shown {
  /** The model that the figures belong to. */
  equation?: string;
  /** By path, what to call the things that notes are about, where no headline names them. */
  subjects?: Record<string, string>;
  headlines?: Headline[];
  text?: string[];
  tables?: Table[];
  charts?: Chart[];
}

/** The line through (xs, ys) at `x`; null outside it, or next to a hole. `xs` ascend. */
export function interpolate(xs: number[], ys: Values, x: number): number | null {
  const right = xs.findIndex((each) => each >= x);
  if (xs[right] === x) return ys[right];
  const [before, after] = [ys[right - 1], ys[right]];
  if (before == null || after == null) return null;
  return before + ((after - before) * (x - xs[right - 1])) / (xs[right] - xs[right - 1]);
}
