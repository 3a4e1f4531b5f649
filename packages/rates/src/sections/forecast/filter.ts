import type { Restorable } from '@driftline/core';
import { bySettings, type Filter, type Setup, type Step } from '../../section.ts';
import { type Alarms, copyAlarms, newAlarms, raiseAlarms } from '../alerts/alarms.ts';
import { VolFilter } from './vol-filter.ts';

interface Snapshot {
  vol: unknown;
  alarms: Alarms;
}

/** The forecast's filter, and the alarms that are raised from its errors. */
export class ForecastState implements Restorable<Snapshot> {
  vol: VolFilter;
  alarms: Alarms;

  constructor(vol: VolFilter, alarms = newAlarms()) {
    this.vol = vol;
    this.alarms = alarms;
  }

  snapshot(): Snapshot {
    return { vol: this.vol.snapshot(), alarms: copyAlarms(this.alarms) };
  }

  restore({ vol, alarms }: Snapshot): void {
    this.vol.restore(vol);
    this.alarms = copyAlarms(alarms);
  }
}

/** Gives a filter a step, with the symbol's events that fall on it. */
export function feedStep(
  vol: VolFilter,
  { time, rate, run }: Step,
  { events, step }: Pick<Setup, 'events' | 'step'>,
): VolFilter {
  vol.update({ time, rate, run, events: events.between(vol.time ?? time - step, time) });
  return vol;
}

/** Events are not in its name: a longer calendar must not make it forget what it has learnt. */
export const forecastFilter = bySettings(({ forecastSteps: horizons, only }): Filter<ForecastState> => {
  const isPublished = only?.includes('alerts') ?? true;
  return {
    name: `forecast:${horizons.join()}`,
    create: ({ step, intraday }) => new ForecastState(new VolFilter({ step, intraday, horizons })),
    copy: ({ vol, alarms }) => new ForecastState(vol.copy(), copyAlarms(alarms)),
    update({ vol, alarms }: ForecastState, step: Step, setup: Setup): void {
      const { surprise } = feedStep(vol, step, setup);
      if (surprise) raiseAlarms(alarms, step.time, surprise, setup);
      if (!isPublished && alarms.raised.length > 0) alarms.raised = [];
    },
    // What the rows held would have raised is no news.
    afterRebuild: ({ alarms }) => Object.assign(alarms, { raised: [], lostThrough: null }),
  };
});
