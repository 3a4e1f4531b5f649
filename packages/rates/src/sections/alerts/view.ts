import { formatChange, formatCount, formatMoment, type Measures } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { Alert, fields } from './declaration.ts';

const SHOWN = 3;

/** An alert's message with its unit: the record gives a move as a bare number, like all its figures. */
export const alertInWords = ({ message }: Alert, { move }: Measures): string =>
  message.replace(/(?<=^A move of )[-+][\d.e+-]+/, (size) => formatChange(Number(size), move));

export const view: View<typeof fields> = ({ alerts = [] }, medium) => {
  // The page lists those of earlier estimates too.
  if (medium.name === 'page') return {};
  const text = alerts
    .slice(-SHOWN)
    .map((alert) => `${formatMoment(alert.time)} ${alert.kind}: ${alertInWords(alert, medium)}`);
  return {
    text:
      alerts.length > SHOWN
        ? [`the latest ${SHOWN} of ${formatCount(alerts.length)} since the last estimate`, ...text]
        : text,
  };
};
