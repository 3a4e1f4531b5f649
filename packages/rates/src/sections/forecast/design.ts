import { type Calendar, calendarFor } from './calendar.ts';
import { settingsOf, type VolFilterOptions } from './input.ts';
import { type Horizon, horizonOf } from './long-horizon.ts';
import { yearsPerStep } from './policy-cycle.ts';

/** What a `VolFilter`'s options fix. Its copies share one. */
export interface Design extends Required<VolFilterOptions> {
  calendar: Calendar;
  /** Those of `horizons` beyond one step, in the order of the state's. */
  longHorizons: Horizon[];
}

export function designOf(options: VolFilterOptions): Design {
  const { step, intraday, horizons, probabilities } = settingsOf(options);
  const longHorizons = horizons
    .filter((steps) => steps > 1)
    .map((steps) => horizonOf(steps, steps * yearsPerStep(step)));
  return { step, intraday, horizons, probabilities, calendar: calendarFor(options), longHorizons };
}
