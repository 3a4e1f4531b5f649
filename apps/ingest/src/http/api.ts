// The queries of the HTTP API. Requests are checked against these, and the OpenAPI description is made from them.
import { estimateSchema } from '@driftline/rates/record';
import { instant, listOf, names, numeric, parsedBy, quote } from '@driftline/schema';
import * as z from 'zod';
import { parseCursor } from '../store/cursor.ts';
import { Refusal } from './refusal.ts';

export const JSON_TYPE = 'application/json; charset=utf-8';
/** Estimates in a page of history, and points in a thinned one, unless the request says otherwise. */
export const PAGE = 1000;

export const noQuery = z.strictObject({});

export const symbolPath = z.strictObject({ symbol: z.string().describe('Percent-encoded') });

export const configPath = z.strictObject({ config: z.string().describe("An estimate's `config`") });

/** A query string turns the plus of an offset into a space. */
const moment = z
  .string('expected one date or time')
  .transform((text): string | number => text.replace(/(?<=:\d\d(?:\.\d+)?) (?=\d\d(?::?\d\d)?$)/, '+'))
  .pipe(instant)
  .optional();

export const asOfQuery = z.strictObject({
  asOf: moment.describe(
    'An ISO time, or a date for the end of that UTC day: the latest estimate not after it',
  ),
});

const rangeQuery = z.strictObject({
  from: moment.describe('The first date or ISO time'),
  to: moment.describe('The last date or ISO time'),
});

const upTo = (most: number): z.ZodType<number, number | string> => numeric(z.int().min(1).max(most));

export const historyQuery = rangeQuery.extend({
  limit: upTo(10 * PAGE)
    .optional()
    .describe('The most estimates in a page, up to 10,000. Default: 1,000 as JSON, and all as CSV'),
  format: z.enum(['json', 'csv']).default('json').describe('`csv` has the columns of `replay --format csv`'),
});

/** Past a list or a record, such as `models`, any name may follow. */
function hasPath(type: z.core.$ZodType, path: string[]): boolean {
  if (path.length === 0 || type instanceof z.ZodArray || type instanceof z.ZodRecord) return true;
  if (type instanceof z.ZodOptional || type instanceof z.ZodNullable) return hasPath(type.unwrap(), path);
  const shape: z.ZodRawShape = type instanceof z.ZodObject ? type.shape : {};
  return Object.hasOwn(shape, path[0]) && hasPath(shape[path[0]], path.slice(1));
}

const fieldPath = z
  .string()
  .refine(
    (path) => hasPath(estimateSchema, path.split('.')),
    'expected fields of an estimate, such as vol or level.last',
  );

export const thinnedQuery = rangeQuery.extend({
  points: upTo(5 * PAGE)
    .default(PAGE)
    .describe('The most estimates, up to 5,000. Default: 1,000'),
  fields: listOf(fieldPath)
    .default(['level.last', 'vol', 'forecast.vol', 'drift.beta'])
    .describe('Beside `time` and `sequence`, with commas. Default: `level.last,vol,forecast.vol,drift.beta`'),
});

export const estimatesQuery = z.strictObject({
  symbol: names.optional().describe('Only this symbol; repeat it for several'),
});

export const streamQuery = estimatesQuery.extend({
  from: z
    .enum(['latest', 'beginning'])
    .default('latest')
    .describe("Start with each symbol's latest estimate, or with all that the server still holds"),
});

export const streamHeaders = z.object({
  'last-event-id': parsedBy(parseCursor, 'expected the id of an event from this stream')
    .optional()
    .describe('Go on after this event'),
});

/** The validated parameters, or a 400 that names the first bad one. */
export function parseParameters<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue.code !== 'unrecognized_keys')
    throw new Refusal(400, `${String(issue.path[0])}: ${issue.message}`);
  const known = new Intl.ListFormat('en-GB').format(Object.keys(schema.shape)) || 'none';
  throw new Refusal(400, `unknown parameter ${quote(issue.keys[0])}; this path takes ${known}`);
}
