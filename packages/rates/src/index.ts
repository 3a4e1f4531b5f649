export {
  Backtest,
  type BacktestOptions,
  backtestOptions,
  type BacktestResult,
  type BacktestStep,
} from './backtest/backtest.ts';
export { type Benchmark, Ewma, HistoricalSimulation } from './backtest/benchmarks.ts';
export { type Coverage, ExceptionCount, isException, type RatioTest } from './backtest/exception-count.ts';
export { pinballLoss, quantileLoss, tailLoss } from './backtest/pinball-loss.ts';
export type { ByForecaster, Outcome, Score } from './backtest/scorecard.ts';
export { trafficLight, type Zone } from './backtest/traffic-light.ts';
export { estimateRates, type SeriesOptions } from './estimate-rates.ts';
export { addRoll, EventCalendar, type MarketEvent, ROLL } from './events.ts';
export { Ar1, type Ar1Fit, type Ar1Reading, type Ar1Snapshot } from './features/ar1.ts';
export { UnitCheck } from './features/unit-check.ts';
export { fitModel } from './fit-model.ts';
export { type ModelName, modelNames, models } from './models/catalogue.ts';
export type { FitSettings, ModelFit } from './models/model-fit.ts';
export { ModelGmm, type ModelGmmOptions } from './models/model-gmm.ts';
export { defineModel, type ModelDeclaration, type Params, type ShortRateModel } from './models/model.ts';
export type { Moves, Path } from './path.ts';
export { type Plan, planOf } from './plan.ts';
export { type DistributionOptions, RateDistribution } from './pricing/rate-distribution.ts';
export type { ShortRate } from './pricing/short-rate.ts';
export { type YieldOptions, zeroYields } from './pricing/zero-yields.ts';
export { RateWindow, type RateWindowHead } from './rate-window.ts';
export { readFigures } from './read-figures.ts';
export type { Figures } from './record/estimate.ts';
export {
  type Chunk,
  type Basket,
  type Context,
  type Feature,
  feature,
  type Filter,
  type Section,
  type Setup,
  type Statistic,
  type Step,
} from './section.ts';
export {
  CovarianceFilter,
  type CovarianceFilterOptions,
  type CovarianceForecast,
  type JointObservation,
} from './sections/basket/covariance-filter.ts';
export type { Factor } from './sections/basket/factors.ts';
export type { HullWhite } from './sections/basket/hull-white.ts';
export type { Forecast } from './sections/forecast/forecast.ts';
export { DEFAULT_PROBABILITIES } from './record/forecast-levels.ts';
export { VolFilter } from './sections/forecast/vol-filter.ts';
export { rateOptions, type RateSettings, ROLLING_WINDOW, sections, windowOf } from './settings.ts';
export {
  type DrawPath,
  modelPaths,
  type ScenarioOptions,
  scenarioPaths,
} from './simulation/scenario-paths.ts';
export {
  createStepper,
  type Dynamics,
  simulate,
  type SimulationOptions,
  type Stepper,
} from './simulation/simulate.ts';
export { stable } from './simulation/stability.ts';
export { DensityMatching, FglsDrift, KernelGmm, Stanton } from './textbook/estimators.ts';
export { laggedColumns, moveColumns } from './textbook/rows.ts';
