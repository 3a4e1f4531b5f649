import type { RunRecord } from '@driftline/client';
import type { BacktestedSymbol, BacktestReport, Mark } from '@driftline/dashboard';
import { measuresOf } from '@driftline/present';
import type { Outcome } from '@driftline/rates';
import { renderPage } from '../http/page.ts';
import { MAX_SYMBOLS, writeReport } from '../http/report.ts';
import {
  coverageTable,
  describeSample,
  formatSteps,
  lossTable,
  type Scored,
  trafficLightLines,
} from './backtest-view.ts';
import { OutcomeTrace } from './outcome-trace.ts';

/** The outcomes that all charts share, about 3 MB of them, and the most in one: over 60 years of fixings. */
const MARKS = { inAll: 80_000, inChart: 16_384 };

/** Gathers what a backtest's report draws, in bounded memory, and writes it. */
export class BacktestCharts {
  /** By symbol, then by horizon. */
  readonly #traces = new Map<string, Map<number, OutcomeTrace>>();
  #charts = 0;

  /** Gives what takes a new symbol's outcomes, unless the report is full. */
  follow(symbol: string, horizons: readonly number[]): ((outcome: Outcome) => void) | undefined {
    if (this.#traces.size >= MAX_SYMBOLS) return undefined;
    const own = new Map(horizons.map((steps) => [steps, new OutcomeTrace()]));
    this.#traces.set(symbol, own);
    this.#charts += own.size;
    const most = (): number => Math.min(MARKS.inChart, MARKS.inAll / this.#charts);
    for (const traces of this.#traces.values()) for (const trace of traces.values()) trace.thin(most());
    return (outcome) => {
      const trace = own.get(outcome.steps);
      trace?.add(outcome);
      trace?.thin(most());
    };
  }

  async write(path: string, scored: Scored[], run: RunRecord): Promise<void> {
    const symbols = scored.filter(({ symbol }) => this.#traces.has(symbol)).map((each) => this.#shown(each));
    const report: BacktestReport = { run, symbols, omitted: scored.length - symbols.length };
    await writeReport(path, await renderPage('backtest', report));
  }

  #shown({ symbol, label, unit, weighting, results }: Scored): BacktestedSymbol {
    const horizons = results.map((result) => {
      const { steps, total, years, notes } = result;
      const { marks, stride } = this.#traces.get(symbol)?.get(steps) as OutcomeTrace;
      return {
        name: formatSteps(steps),
        sample: describeSample(result),
        marks: marks.map(shortened),
        stride,
        years: years.map(({ year, outcomes, coverage, loss }) => {
          const [below, above] = coverage.map(({ exceptions, zone }) => ({ exceptions, zone }));
          return { year, outcomes, expected: coverage[0].expected, below, above, loss };
        }),
        tables: total
          ? [coverageTable(steps, total), lossTable(steps, total, measuresOf({ unit, weighting }).move)]
          : [],
        lines: [...trafficLightLines(result), ...notes.map(({ message }) => message)],
      };
    });
    return { symbol, label, unit, weighting, horizons };
  }
}

function shortened([time, ...values]: Mark): Mark {
  return [time, ...values.map((value) => Number(value.toPrecision(6)))] as Mark;
}
