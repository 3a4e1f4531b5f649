import type { ConfigOptions, RunRecord, RunStatus } from '@driftline/client/browser';
import type { Alert, Estimate } from '@driftline/rates/record';
import type { Overview } from './overview.ts';
import type { Point } from './point.ts';
import type { Span } from './time-range.ts';

/** How many of a symbol's alerts the page lists. */
export const LISTED_ALERTS = 6;

/** What a simulated symbol really follows, in its own unit and per year. It is drawn beside the estimates. */
export interface Truth {
  alpha?: number;
  beta?: number;
  /** Drift and vol on an ascending grid of levels that covers the path. */
  curve?: { rate: number[]; drift: number[]; vol: number[] };
}

/** A symbol's history over a range of time, for the charts. */
export interface Track {
  /** Evenly thinned, with the range's first and last. */
  points: Point[];
  /** How many estimates the range has. */
  total: number;
  /** Oldest first. */
  alerts: Alert[];
  /** Whether earlier alerts were left out. */
  lacksAlerts: boolean;
}

/** What the page shows beside one estimate of a symbol. */
export interface Past extends Track {
  /** Whether a shorter range would be thinned less. */
  refines?: boolean;
  /** Of the whole history. */
  span: Span;
  /** The latest alerts up to the estimate, whatever the range; oldest first. */
  recent: Alert[];
  /** The times of the estimates on either side that can be shown. */
  previous?: number;
  next?: number;
  options?: ConfigOptions;
  truth?: Truth;
  label?: string;
}

/** The server's answer on a symbol. It has no estimate for a date before the first. */
export type SeriesAnswer = Past & { estimate?: Estimate };

/** All that the page shows of one symbol. */
export interface Series extends Past {
  estimate: Estimate;
  /** What the reader must know before the figures. */
  caveat?: string;
}

/** All that the page shows at one address. */
export interface Scene {
  run: RunRecord & Partial<RunStatus>;
  rows: Overview[];
  /** Of the address's symbol and those compared with it; or for each, why there is nothing to show. */
  series: Map<string, Series | string>;
}

/** What a report holds of one symbol. */
export interface Archived extends Track {
  row: Overview;
  /** Whole ones for some of the dates, ending with the last. */
  estimates: Estimate[];
}

/** The data inside a report. */
export interface Report {
  run: RunRecord;
  configs: ConfigOptions[];
  symbols: Archived[];
  /** Symbols that did not fit. */
  omitted: number;
}
