import { morningRowSchema } from '@driftline/rates/record';
import * as z from 'zod';

/** One line of the list of symbols. */
export const overviewSchema = morningRowSchema.extend({
  age: z
    .number()
    .describe('Seconds since `time`; in a replay or the demo, up to the newest time of any symbol'),
  stale: z.boolean().describe('Whether its age is over four times the spacing of its estimates'),
  status: z
    .enum(['reading', 'current', 'stale', 'finished'])
    .describe('`current` only for a live source; a replay is `reading`, and then `finished`'),
});
export type Overview = z.infer<typeof overviewSchema>;
