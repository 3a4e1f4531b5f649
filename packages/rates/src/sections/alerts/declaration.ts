import * as z from 'zod';
import { addedLater, declareSection } from '../../record/declaration.ts';
import { view } from './view.ts';

/** The kinds of alert that this release raises. A later release may add some, so readers accept any. */
export const alertKinds = ['vol-up', 'vol-down', 'extreme-move', 'restated'] as const;
export type AlertKind = (typeof alertKinds)[number];

const alert = z.strictObject({
  kind: (z.string() as z.ZodType<AlertKind | (string & {})>).describe(
    `${alertKinds.map((kind) => `\`${kind}\``).join(', ')}; a later release may add kinds`,
  ),
  time: z.iso.datetime().describe('Of the observation that raised it, or the earliest that was restated'),
  message: z.string(),
});
/** A change in vol, an extreme move, or a change to past observations. */
export type Alert = z.infer<typeof alert>;

export const fields = {
  alerts: addedLater(z.array(alert)).describe(
    "All that were raised since the symbol's last estimate, oldest first",
  ),
};

export const alerts = declareSection({
  order: 37,
  topic: 'Rate and forecast',
  fields,
  view,
  columns: ({ alerts = [] }) => ({
    alerts: [['alerts', alerts.map(({ time, kind }) => `${kind}@${time}`).join(' ')]],
  }),
  notes: {
    'alerts-cut': 'Over 2,000 alerts were raised since the last estimate, and only the latest are given.',
  },
});
