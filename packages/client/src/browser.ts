// All of the client that runs in a browser.
export type { Estimate, Note } from '@driftline/rates/record';
export type { Figure } from '@driftline/schema';
export { alertsOf, type SymbolAlert, toAlerts } from './alerts.ts';
export { type Connection, type FollowOptions } from './follow.ts';
export { type Gap, GapError } from './gap.ts';
export { estimatesOverHttp, type HttpSource } from './http.ts';
export { type JsonSchema, jsonSchemas } from './json-schema.ts';
export { parseEstimate } from './parse-estimate.ts';
export { HttpError } from './request.ts';
