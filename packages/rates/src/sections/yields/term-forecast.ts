import { DAY, failure, isFailure, type Failure, type Restorable } from '@driftline/core';
import type { Unit } from '@driftline/schema';
import { daysPerYear } from '../../pricing/spans.ts';
import type { Context, Filter, Step } from '../../section.ts';
import { feedStep } from '../forecast/filter.ts';
import { LEAST_USUAL_LEVEL, LONGEST_YEARS } from '../forecast/policy-cycle.ts';
import { dayOf } from '../forecast/schedule.ts';
import { VolFilter } from '../forecast/vol-filter.ts';

/**
 * The horizons that are learnt, in steps. A span's steps are not known until the symbol's year is, so others are
 * interpolated between these.
 */
const LADDER = [1, 2, 3, 5, 10, 21, 63, 126, 252, 504, 1260, 2016];
/** A longer silence between two daily closes is a gap, as it is between fixings. */
const LONGEST_CLOSURE = 10 * DAY;

interface Snapshot {
  vol: unknown;
  close: Step | null;
}

/** The forecast at horizons of a day to some years. Of intraday quotes it takes each UTC day's last. */
class TermForecast implements Restorable<Snapshot> {
  vol: VolFilter;
  /** Intraday: the latest quote, which `vol` takes once its day is over. */
  close: Step | null;

  constructor(vol: VolFilter, close: Step | null = null) {
    this.vol = vol;
    this.close = close;
  }

  snapshot(): Snapshot {
    return { vol: this.vol.snapshot(), close: this.close };
  }

  restore({ vol, close }: Snapshot): void {
    this.vol.restore(vol);
    this.close = close;
  }
}

function ladderOf(step: number): number[] {
  return LADDER.slice(
    0,
    LADDER.findIndex((steps) => steps * Math.max(step, DAY) >= LONGEST_YEARS * 365 * DAY) + 1,
  );
}

export const termForecast: Filter<TermForecast> = {
  name: 'term-forecast',
  create: ({ step }) =>
    new TermForecast(new VolFilter({ step: Math.max(step, DAY), intraday: false, horizons: ladderOf(step) })),
  copy: ({ vol, close }) => new TermForecast(vol.copy(), close),
  update(state, { time, rate, run }, setup) {
    if (!setup.intraday) return void feedStep(state.vol, { time, rate, run }, setup);
    const { vol, close } = state;
    if (close && dayOf(time) > dayOf(close.time)) feedStep(vol, close, setup);
    const before = vol.time ?? -Infinity;
    const follows = time - before <= LONGEST_CLOSURE && !setup.events.rolls(before, time);
    state.close = { time, rate, run: Number(follows) };
  },
};

/** Quantiles of the change over each horizon, in years; null beyond five. Or why there are none. */
export function forecastChanges(
  context: Context,
  horizons: number[],
  probabilities: number[],
): (number[] | null)[] | Failure<'no-quantiles'> {
  const { vol, close } = context.state(termForecast);
  const stepsPerYear = context.intraday ? daysPerYear(context) : context.stepsPerYearNow;
  const ladder = [0, ...ladderOf(context.step)];
  // The place in the ladder of the first rung at or beyond each horizon.
  const places = horizons.map((years) =>
    years > LONGEST_YEARS ? -1 : ladder.findIndex((steps) => steps >= years * stepsPerYear),
  );
  const rungs = (close ? feedStep(vol.copy(), close, context) : vol).termStructure({
    horizons: ladder.slice(1, Math.max(...places, 1) + 1),
    probabilities,
    eventsAt: context.events.between,
    leastUsualLevel: LEAST_USUAL_LEVEL[context.settings.unit as Unit],
  });
  if (isFailure(rungs))
    return failure('no-quantiles', `${rungs.message}${close ? ' Here a step is a day.' : ''}`);
  const moves = [probabilities.map(() => 0), ...rungs];
  return places.map((place, at) => {
    if (place < 0) return null;
    const [near, far] = [Math.sqrt(ladder[place - 1]), Math.sqrt(ladder[place])];
    const share = (Math.sqrt(horizons[at] * stepsPerYear) - near) / (far - near);
    return moves[place].map((move, index) => share * move + (1 - share) * moves[place - 1][index]);
  });
}
