export { csvLines } from './csv-lines.ts';
export { EstimateCsv } from './estimate-csv.ts';
export { EstimateParquet } from './estimate-parquet.ts';
export { fileLimits } from './limits.ts';
export { type ReadHooks, readOptions, type ReadSettings } from './options.ts';
export { readEvents, type TableEvent } from './read-events.ts';
export { readTicks } from './read-ticks.ts';
export type { Roll } from './row-tick.ts';
