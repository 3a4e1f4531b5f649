import type { Estimate } from '@driftline/rates/record';

/** Takes out the alerts up to `time`, which estimates that were never made would have carried. */
export function dropAlertsThrough(figures: Pick<Estimate, 'alerts' | 'notes'>, time: number): void {
  const later = figures.alerts?.filter((alert) => Date.parse(alert.time) > time);
  if (later?.length === figures.alerts?.length) return;
  figures.alerts = later;
  // Those that were cut were older still.
  figures.notes = figures.notes.filter(({ code }) => code !== 'alerts-cut');
}
