import {
  configOptionsSchema,
  type JsonSchema,
  jsonSchemaOf,
  jsonSchemas,
  runStatusSchema,
  thinnedHistorySchema,
} from '@driftline/client';
import { overviewSchema } from '@driftline/dashboard';
import * as z from 'zod';
import {
  asOfQuery,
  configPath,
  estimatesQuery,
  historyQuery,
  streamHeaders,
  streamQuery,
  symbolPath,
  thinnedQuery,
} from './api.ts';

const JSON_TYPE = 'application/json';
const refusalSchema = z.object({ error: z.string(), reason: z.string() });

const named = (name: string): JsonSchema => ({ $ref: `#/components/schemas/${name}` });
const listOf = (items: JsonSchema): JsonSchema => ({ type: 'array', items });

function parameters(place: 'query' | 'path' | 'header', group: z.ZodObject): object[] {
  return Object.entries<z.ZodType>(group.shape).map(([name, type]) => ({
    name,
    in: place,
    required: place === 'path',
    description: type.description,
    schema: { ...jsonSchemaOf(type), $schema: undefined },
  }));
}

interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  parameters?: object[];
  security?: [];
}

function get(operation: Operation, schema: JsonSchema, mediaType = JSON_TYPE, others = {}): object {
  const refused = {
    description:
      '400: a bad query. 401: no token, or a wrong one. 403: a Host or Origin that is not allowed. 404: an unknown symbol or config, or a time before the first estimate. 410: a time whose estimate was dropped. 503: not ready.',
    content: { [JSON_TYPE]: { schema: named('Refusal') } },
  };
  const ok = { description: operation.summary, content: { [mediaType]: { schema }, ...others } };
  return { get: { ...operation, responses: { 200: ok, default: refused } } };
}

/** The OpenAPI 3.1 description of the estimate server. */
export function describeApi(): object {
  const { estimate, tick } = jsonSchemas();
  const [object, text] = [{ type: 'object' }, { type: 'string' }];
  return {
    openapi: '3.1.0',
    info: {
      title: 'Driftline',
      version: '1',
      summary: 'Rolling estimates of drift and vol for interest rates',
    },
    security: [{ token: [] }, {}],
    paths: {
      '/v1/estimates': get(
        {
          operationId: 'listEstimates',
          summary: "Each symbol's latest estimate",
          parameters: parameters('query', estimatesQuery),
        },
        listOf(named('Estimate')),
      ),
      '/v1/estimates/{symbol}': get(
        {
          operationId: 'getEstimate',
          summary: "One symbol's latest estimate, now or as of a time",
          parameters: [...parameters('path', symbolPath), ...parameters('query', asOfQuery)],
        },
        named('Estimate'),
      ),
      '/v1/estimates/{symbol}/history': get(
        {
          operationId: 'getHistory',
          summary: "One symbol's estimates, oldest first and one for each time",
          description:
            'The header `Link` with `rel="next"` gives the next page. `Driftline-Dropped-To` gives the time up to which the size limit has cost the range its estimates.',
          parameters: [...parameters('path', symbolPath), ...parameters('query', historyQuery)],
        },
        listOf(named('Estimate')),
        JSON_TYPE,
        { 'text/csv': { schema: text } },
      ),
      '/v1/estimates/{symbol}/thinned': get(
        {
          operationId: 'getThinnedHistory',
          summary: "One symbol's history, light enough for a chart",
          parameters: [...parameters('path', symbolPath), ...parameters('query', thinnedQuery)],
        },
        named('ThinnedHistory'),
      ),
      '/v1/configs/{config}': get(
        {
          operationId: 'getConfig',
          summary: "The options behind an estimate's config",
          parameters: parameters('path', configPath),
        },
        named('ConfigOptions'),
      ),
      '/v1/run': get(
        { operationId: 'getRun', summary: 'What was read and how, and the state of the source' },
        named('RunStatus'),
      ),
      '/v1/stream': get(
        {
          operationId: 'streamEstimates',
          summary: 'Estimates as they arrive',
          description: 'Server-sent events. The data of each is an Estimate.',
          parameters: [...parameters('query', streamQuery), ...parameters('header', streamHeaders)],
        },
        text,
        'text/event-stream',
      ),
      '/v1/symbols': get(
        { operationId: 'listSymbols', summary: 'The symbols, and how stale each is' },
        listOf(named('Overview')),
      ),
      '/v1/schemas/estimate.json': get(
        { operationId: 'getEstimateSchema', summary: 'The JSON Schema of an estimate' },
        object,
      ),
      '/v1/schemas/tick.json': get(
        { operationId: 'getTickSchema', summary: 'The JSON Schema of a tick' },
        object,
      ),
      '/healthz': get({ operationId: 'getHealth', summary: 'The process is alive', security: [] }, object),
      '/readyz': get(
        { operationId: 'getReadiness', summary: 'It is up to date with its source', security: [] },
        object,
      ),
      '/metrics': get({ operationId: 'getMetrics', summary: 'Prometheus metrics' }, text, 'text/plain'),
    },
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Estimate: estimate,
        Tick: tick,
        Overview: jsonSchemaOf(overviewSchema),
        ThinnedHistory: jsonSchemaOf(thinnedHistorySchema),
        ConfigOptions: jsonSchemaOf(configOptionsSchema),
        RunStatus: jsonSchemaOf(runStatusSchema),
        Refusal: jsonSchemaOf(refusalSchema),
      },
    },
  };
}
