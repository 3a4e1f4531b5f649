import type { Alert } from '@driftline/rates/record';
import { formatTime } from '@driftline/schema';

/** What has changed in a symbol's past since its last estimate, and the earliest time that changed. */
export interface Restated {
  time: number;
  fixings: number;
  takenBack: number;
}

export function addRestated(
  sum: Restated | undefined,
  { time, fixings = 0, takenBack = 0 }: Partial<Restated> & { time: number },
): Restated {
  return {
    time: Math.min(sum?.time ?? time, time),
    fixings: (sum?.fixings ?? 0) + fixings,
    takenBack: (sum?.takenBack ?? 0) + takenBack,
  };
}

/** An estimate's alerts with the `restated` one among them, oldest first. */
export function withRestated(alerts: Alert[], { time, fixings, takenBack }: Restated): Alert[] {
  const sentence = (count: number, noun: string, what: string): string[] =>
    count ? [`${count} ${noun}${count > 1 ? 's were' : ' was'} ${what}.`] : [];
  const message = [
    ...sentence(fixings, 'fixing', 'corrected or filled in'),
    ...sentence(takenBack, 'observation', 'taken back as misdated'),
  ].join(' ');
  return [{ kind: 'restated', time: formatTime(time), message }, ...alerts].sort(
    (a, b) => Date.parse(a.time) - Date.parse(b.time),
  );
}
