import type { Alert, Estimate } from '@driftline/rates/record';
import type { Overview } from './overview.ts';
import type { Point } from './point.ts';

/** What a simulated symbol really follows, in its own unit and per year. It is drawn beside the estimates. */
export interface Truth {
  /** A few words on the model. */
  description?: string;
  alpha?: number;
  beta?: number;
  /** Drift and vol on an ascending grid of levels that covers the path. */
  curve?: { rate: number[]; drift: number[]; vol: number[] };
}

export interface Presentation {
  /** Where the data comes from, for the page's header. */
  title?: string;
  /** By symbol. */
  truth?: Record<string, Truth>;
  /** A file's descriptions of its symbols. More may be added as it is read. */
  labels?: ReadonlyMap<string, string>;
}

/** All that the page shows of one symbol. */
export interface Series {
  estimate: Estimate;
  points: Point[];
  /** The latest, from this estimate and earlier ones, oldest first. */
  alerts: Alert[];
  truth?: Truth;
  label?: string;
}

/** What the live page fetches before it streams a symbol. */
export interface Past extends Omit<Series, 'estimate'> {
  /** Of the last estimate that it takes in. */
  sequence: number;
  title?: string;
}

/** The data inside a report. */
export interface Report {
  title?: string;
  overview: Overview[];
  series: Series[];
  /** Symbols that did not fit. */
  omitted: number;
}
