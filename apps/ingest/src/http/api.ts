// The queries of the HTTP API. Requests are checked against these, and the OpenAPI description is made from them.
import { names, parsedBy, quote } from '@driftline/schema';
import * as z from 'zod';
import { parseCursor } from './cursor.ts';
import { Refusal } from './refusal.ts';

export const noQuery = z.strictObject({});

export const symbolPath = z.strictObject({ symbol: z.string().describe('Percent-encoded') });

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
  const known = Object.keys(schema.shape).join(' and ') || 'none';
  throw new Refusal(400, `unknown parameter ${quote(issue.keys[0])}; this path takes ${known}`);
}
