import type { Restorable } from '@driftline/core';
import type { Filter, Setup, Step } from '../../section.ts';
import type { RateSettings } from '../../settings.ts';
import { type Alarms, newAlarms, raiseAlarms } from '../alerts/alarms.ts';
import { copyOf } from './packing.ts';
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
    return { vol: this.vol.snapshot(), alarms: copyOf(this.alarms) };
  }

  restore({ vol, alarms }: Snapshot): void {
    this.vol.restore(vol);
    this.alarms = copyOf(alarms);
  }
}

/** Events are not in its name: a longer calendar must not make it forget what it has learnt. */
export function forecastFilter({ forecastSteps: horizons }: RateSettings): Filter<ForecastState> {
  return {
    name: `forecast:${horizons.join()}`,
    create: ({ step, intraday }) => new ForecastState(new VolFilter({ step, intraday, horizons })),
    copy: ({ vol, alarms }) => new ForecastState(vol.copy(), copyOf(alarms)),
    update({ vol, alarms }: ForecastState, step: Step, setup: Setup): void {
      vol.update({ ...step, events: setup.events.between(vol.time ?? step.time - setup.step, step.time) });
      if (vol.surprise) raiseAlarms(alarms, step.time, vol.surprise, setup);
      if (setup.settings.only?.includes('alerts') === false) alarms.raised = [];
    },
    // What the rows held would have raised is no news.
    afterRebuild: ({ alarms }) => Object.assign(alarms, { raised: [], lostThrough: null }),
  };
}
