// All of the client that runs in a browser.
export type { Estimate, Note } from '@driftline/rates/record';
export type { Figure } from '@driftline/schema';
export { alertsOf, type SymbolAlert, toAlerts } from './alerts.ts';
export type { ConfigOptions, RunRecord, RunStatus, ThinnedHistory } from './answers.ts';
export { type Connection, type FollowOptions } from './follow.ts';
export { type Gap, GapError } from './gap.ts';
export { estimatesOverHttp, type HttpSource } from './http.ts';
export { type JsonSchema, jsonSchemas } from './json-schema.ts';
export { parseEstimate } from './parse-estimate.ts';
export {
  fetchConfig,
  fetchEstimate,
  fetchRun,
  fetchThinnedHistory,
  historyOverHttp,
  type HistoryRange,
  type Server,
} from './queries.ts';
export { HttpError } from './request.ts';
