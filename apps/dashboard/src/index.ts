// What a server or a report gathers for the page. The page itself starts in live.ts and report.ts.
export { Archive } from './data/archive.ts';
export { type Overview, overviewSchema } from './data/overview.ts';
export type { Past, Presentation, Report, Truth } from './data/page-data.ts';
