// What a server or a report gathers for the page. The page itself starts in live.ts, report.ts and backtest.ts.
export { Archive } from './data/archive.ts';
export type { BacktestReport, BacktestedSymbol, Mark } from './data/backtest-data.ts';
export { meanStep, OVERDUE_SPACINGS, type Overview, overviewSchema } from './data/overview.ts';
export { LISTED_ALERTS, type Report, type SeriesAnswer, type Truth } from './data/page-data.ts';
export { MAX_POINTS, pointOf } from './data/point.ts';
