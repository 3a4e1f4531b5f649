import type { RunRecord } from '@driftline/client/browser';
import type { Quoting, Table } from '@driftline/present';

/** An outcome: when it ended in epoch milliseconds, its forecast's 1% and 99% quantiles, and the change. */
export type Mark = [time: number, low: number, high: number, change: number];

export interface YearTail {
  exceptions: number;
  zone: 'green' | 'amber' | 'red';
}

export interface BacktestedYear {
  year: number;
  outcomes: number;
  /** Exceptions, in each tail. */
  expected: number;
  below: YearTail;
  above: YearTail;
  loss: Record<'forecast' | 'ewma' | 'historical', number>;
}

export interface BacktestedHorizon {
  /** `10 steps`. */
  name: string;
  /** What was scored, in words. */
  sample: string;
  /** Each is the most extreme of `stride` outcomes in a row. */
  marks: Mark[];
  stride: number;
  years: BacktestedYear[];
  tables: Table[];
  /** The traffic light in words, and the notes. */
  lines: string[];
}

/** All that a backtest's report shows of one symbol. */
export interface BacktestedSymbol extends Quoting {
  symbol: string;
  label?: string;
  horizons: BacktestedHorizon[];
}

/** The data inside a backtest's report. */
export interface BacktestReport {
  run: RunRecord;
  symbols: BacktestedSymbol[];
  /** Symbols that did not fit. */
  omitted: number;
}
