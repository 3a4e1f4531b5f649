import { type Estimate, morningRowSchema } from '@driftline/rates/record';
import * as z from 'zod';
import { DAY } from './address.ts';

/** Spacings without an estimate that make a symbol stale: enough for a daily fixing to pass a long weekend. */
export const OVERDUE_SPACINGS = 4;

/** The mean time between the window's observations, in ms. */
export function meanStep({ time, window }: Estimate): number {
  const moves = window.observations - 1;
  return moves > 0
    ? (Date.parse(time) - Date.parse(window.from)) / moves
    : (365.25 * DAY) / window.stepsPerYear;
}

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
