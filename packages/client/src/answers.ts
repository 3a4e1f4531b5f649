// What a server answers beside estimates. The OpenAPI description is made from these.
import { type Estimate, estimateSchema } from '@driftline/rates/record';
import * as z from 'zod';

const time = z.iso.datetime();
const options = z.record(z.string(), z.unknown());

/** Validates `ConfigOptions`. */
export const configOptionsSchema = z.object({
  config: z.string().describe("The estimates' `config`"),
  version: z.string().describe('The Driftline that first used it, whose defaults hold for the other options'),
  options: options.describe('The options that were set, as a `--config` file has them'),
});
/** The options behind an estimate's `config`. */
export type ConfigOptions = z.infer<typeof configOptionsSchema>;

const runRecordSchema = z.object({
  version: z.string().describe("Driftline's"),
  command: z.string(),
  sources: z.array(
    z.object({
      kind: z.enum(['file', 'feed', 'topic', 'simulation']),
      name: z.string().describe("Of a feed's address, only the origin"),
    }),
  ),
  options: options.describe('Those set for reading and estimating, as a `--config` file has them'),
  dates: z
    .object({ from: time, to: time })
    .nullable()
    .describe('The earliest and latest tick read; null before the first, and under `serve`'),
  rows: z
    .object({
      read: z.int(),
      used: z.int(),
      rejected: z.int(),
      reasons: z.record(z.string(), z.int()).describe('The rejected, by reason'),
    })
    .nullable()
    .describe('Ticks: one for each symbol in a row of a file. Null under `serve`, which sees only estimates'),
});
/** What a validator needs to repeat a run: what was read, how, and how much of it was used. */
export type RunRecord = z.infer<typeof runRecordSchema>;

/** Validates a `RunStatus`. */
export const runStatusSchema = runRecordSchema.extend({
  id: z
    .string()
    .describe('Differs after every start of the server: what was fetched under another may be outdated'),
  state: z
    .enum(['reading', 'live', 'stalled', 'finished'])
    .describe('Of the source: `reading` is for files, and for what a topic already held'),
  reason: z.string().nullable().describe('Why it is stalled'),
  store: z
    .object({
      lasting: z.boolean().describe('Whether `--store` named it'),
      bytes: z.int(),
      limit: z.int().describe('In bytes'),
      dropped: z.int().describe('Estimates lost to the limit'),
    })
    .describe("Where the estimates' history is kept"),
});
/** A server's `RunRecord`, and whether its source is live, stalled or finished. */
export type RunStatus = z.infer<typeof runStatusSchema>;

/** Validates a `ThinnedHistory`. */
export const thinnedHistorySchema = z.object({
  total: z.int().describe('The estimates held in the range'),
  thinned: z.boolean().describe('Whether some of them were left out'),
  droppedTo: time
    .nullable()
    .describe("Up to this time, the store's size limit has cost the range its estimates"),
  estimates: z
    .array(z.looseObject({ time, sequence: z.int() }))
    .describe('The asked fields of evenly spaced estimates, with the first and the last; oldest first'),
  alerts: estimateSchema.shape.alerts.unwrap().describe("The range's last 1,000, not thinned; oldest first"),
});

type Some<Whole> = Whole extends unknown[] ? Whole : { [Key in keyof Whole]?: Some<Whole[Key]> };

/** A range of a symbol's history, light enough for a chart. */
export type ThinnedHistory = Omit<z.infer<typeof thinnedHistorySchema>, 'estimates'> & {
  estimates: (Pick<Estimate, 'time' | 'sequence'> & Some<Estimate>)[];
};
