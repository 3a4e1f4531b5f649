export {
  alertsOf,
  type Connection,
  type Estimate,
  estimatesOverHttp,
  type Figure,
  type FollowOptions,
  type Gap,
  GapError,
  HttpError,
  type HttpSource,
  type JsonSchema,
  jsonSchemas,
  type Note,
  parseEstimate,
  type SymbolAlert,
  toAlerts,
} from './browser.ts';
export { jsonSchemaOf } from './json-schema.ts';
export { estimatesFromKafka, type KafkaSource } from './kafka.ts';
