import { unitSchema } from '@driftline/schema';
import * as z from 'zod';

/** One line of the list of symbols. */
export const overviewSchema = z.object({
  symbol: z.string(),
  time: z.iso.datetime().describe('The time of its latest estimate'),
  unit: unitSchema.nullable(),
  rate: z.number().describe('The latest level'),
  vol: z.number().nullable().describe('Vol over the window'),
  forecastVol: z.number().nullable().describe('Vol now: the value of `forecast.vol`'),
  age: z
    .number()
    .describe('Seconds since `time`; in a replay or the demo, up to the newest time of any symbol'),
  stale: z.boolean().describe('Whether its age is over four times the spacing of its estimates'),
});
export type Overview = z.infer<typeof overviewSchema>;
