import { type Observation, toObservations, withBaskets, withoutRevisions } from '@driftline/pipeline';
import { Backtest, backtestOptions, UnitCheck } from '@driftline/rates';
import { weightingOf } from '@driftline/rates/record';
import { pipe } from 'rxjs';
import { defineCommand } from '../command.ts';
import { backtestFormatter } from '../output/backtest-formats.ts';
import { formatFor, outputOptions } from '../output/estimate-writer.ts';
import { RefusedSymbols } from '../output/refused-symbols.ts';
import { writeText } from '../output/standard-output.ts';
import { FileRun, fileRunOptions, FILES } from './file-run.ts';

export const backtest = defineCommand({
  name: 'backtest',
  summary: "score each symbol's forecast against what happened",
  argument: FILES,
  options: { ...backtestOptions, ...fileRunOptions, ...outputOptions },
  estimates: [
    'forecastSteps',
    'events',
    'unit',
    'step',
    'maxGap',
    'keepPrints',
    'maxSymbols',
    'basket',
    'grace',
  ],
  examples: [
    'driftline backtest DTB3.csv --unit percent',
    'driftline backtest yields.csv --score-from 2020-01-01 --forecast-steps 1 --format csv > scores.csv',
    'driftline backtest yields.csv --column "10 Yr" --unit percent --report backtest.html',
  ],

  async run(invocation) {
    const { options } = invocation;
    const run = await FileRun.open(invocation);
    const { config, labels } = run;
    const report = options.report
      ? new (await import('../output/backtest-report.ts')).BacktestCharts()
      : undefined;

    const backtests = new Map<string, Backtest>();
    const checks = new Map<string, UnitCheck>();
    const open = ({ symbol, clock: { step, intraday } }: Observation): Backtest => {
      const { forecastSteps: horizons, events, unit, basket } = config.forSymbol(symbol).settings;
      if (unit && !basket) checks.set(symbol, new UnitCheck(unit));
      const scoring = { warmUp: options.warmUp, scoreFrom: options.scoreFrom?.first };
      const onOutcome = report?.follow(symbol, horizons);
      const opened = new Backtest({
        symbol,
        members: basket?.members,
        step,
        intraday,
        horizons,
        events,
        ...scoring,
        onOutcome,
      });
      backtests.set(symbol, opened);
      return opened;
    };
    const symbols = await run.through(
      (state) => pipe(toObservations(state), withoutRevisions(), withBaskets(config)),
      ({ observations }) => {
        for (const each of observations) {
          (backtests.get(each.symbol) ?? open(each)).update(each);
          checks.get(each.symbol)?.update(each);
        }
      },
    );

    const refused = new RefusedSymbols();
    const scored = [...symbols, ...config.baskets.keys()].flatMap((symbol) => {
      if (!refused.accepts(symbol, checks.get(symbol)?.read())) return [];
      const results = backtests.get(symbol)?.finish();
      if (!results) return [];
      const { unit = null, basket } = config.forSymbol(symbol).settings;
      const weighting = basket && weightingOf(basket.weights);
      return { symbol, label: labels.get(symbol), unit, weighting, results };
    });
    if (options.report) await report?.write(options.report, scored, run.record());
    const format = backtestFormatter(formatFor(options.format));
    for (const [index, each] of scored.entries()) await writeText(format(each, index === 0));
    refused.report();
  },
});
