import type { Alert, Estimate } from '@driftline/rates/record';

/** How many of a symbol's alerts the page lists. */
export const LISTED_ALERTS = 5;

/** `earlier` and then those of `estimate`, each once: an estimate carries only the alerts since the one before. */
export function withAlertsOf(earlier: Alert[], { alerts = [] }: Estimate): Alert[] {
  if (alerts.length === 0) return earlier;
  const keyOf = ({ time, kind, message }: Alert): string => `${time} ${kind} ${message}`;
  const fresh = new Set(alerts.map(keyOf));
  return [...earlier.filter((alert) => !fresh.has(keyOf(alert))), ...alerts];
}
