import { formatCount, formatMoment } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

const SHOWN = 3;

export const view: View<typeof fields> = ({ alerts = [] }) => {
  const text = alerts
    .slice(-SHOWN)
    .map(({ time, kind, message }) => `${formatMoment(time)} ${kind}: ${message}`);
  return {
    text:
      alerts.length > SHOWN
        ? [`the latest ${SHOWN} of ${formatCount(alerts.length)} since the last estimate`, ...text]
        : text,
  };
};
