import type { Figure } from '@driftline/schema';
import { NO_EVENTS } from '../../events.ts';
import { eventIndicators } from './calendar.ts';
import type { Design } from './design.ts';
import { type ChangeDistribution, withinReach } from './forecast.ts';
import { Distribution } from './histogram.ts';
import { type Outlook, predictChange } from './long-horizon.ts';
import { calendarFactor, moveResiduals, predictMove } from './next-move.ts';
import { withPolicyCycle } from './policy-cycle.ts';
import { expectedRms, VOL_STEPS, volFigure } from './realised-vol.ts';
import {
  longRunRms,
  persistenceOf,
  type Regressors,
  regressorsOf,
  type RunningMeans,
} from './running-means.ts';
import { nextTime } from './schedule.ts';
import { signalShareOf } from './signal-share.ts';
import type { Latest, State } from './state.ts';

/** The kinds of event after `fromTime`, up to and including `toTime`: those of one future step. */
export type EventsAt = (fromTime: number, toTime: number) => readonly string[];

interface Origin {
  means: RunningMeans;
  latest: Latest;
  /** How far ahead to look. */
  steps: number;
  eventsAt?: EventsAt;
}

export function outlookOf(
  { vol, quotes }: State,
  means: RunningMeans,
  regressors: Regressors,
  rate: number,
): Outlook {
  return {
    moves: regressors.moves,
    level: Math.abs(rate),
    usualLevel: means.usualLevel,
    rms: expectedRms(vol, regressors),
    longRunRms: longRunRms(means),
    persistence: persistenceOf(means),
    signalShare: signalShareOf(quotes),
  };
}

/** The forecasts from a filter's latest observation. It is valid until the filter's next. */
export class Projection {
  readonly #design: Design;
  readonly #state: State;
  readonly #largest: number;
  readonly #regressors: Regressors;
  readonly #outlook: Outlook;
  /** Those of the next step. */
  readonly #indicators: number[] = [];
  /** For each number of steps ahead, the sum of their squared calendar factors. */
  readonly #exposures = [0];

  constructor(design: Design, state: State, { means, latest, steps, eventsAt }: Origin) {
    this.#design = design;
    this.#state = state;
    this.#largest = means.largest;
    this.#regressors = regressorsOf(means, latest.rate);
    this.#outlook = outlookOf(state, means, this.#regressors, latest.rate);

    const { calendar } = design;
    const { nextMove, kinds } = state;
    let { time: previous, events: before } = latest;
    let time = nextTime(latest.schedule, design, previous);
    for (let step = 0; step < steps; step++) {
      const next = nextTime(latest.schedule, design, time);
      const indicators = calendar.indicators(previous, time, next);
      if (kinds.length > 0) {
        const now = eventsAt?.(previous, time) ?? NO_EVENTS;
        indicators.push(...eventIndicators(calendar, kinds, { now, before }));
        before = now;
      }
      if (step === 0) this.#indicators = indicators;
      const factor = calendarFactor(nextMove, indicators);
      this.#exposures.push(this.#exposures[step] + factor * factor);
      previous = time;
      time = next;
    }
  }

  /** The vol expected over the next 21 steps, per year. */
  vol(stepsPerYear: number): Figure {
    const steps = (stepsPerYear * this.#outlook.signalShare * this.#exposures[VOL_STEPS]) / VOL_STEPS;
    return volFigure(this.#state.vol, this.#regressors, Math.sqrt(steps));
  }

  /** Over one step or one of the long horizons. The rate's usual level is taken to be at least `leastUsualLevel`. */
  changeOver(steps: number, leastUsualLevel = 0): ChangeDistribution {
    const { nextMove, longHorizons } = this.#state;
    const reach = { largest: this.#largest, steps };
    if (steps === 1) {
      const residuals = moveResiduals(nextMove);
      const move = predictMove(nextMove, this.#regressors, this.#indicators);
      return { steps, change: withinReach(move, residuals, reach), residuals };
    }
    const index = longHorizons.findIndex((model) => model.steps === steps);
    const horizon = this.#design.longHorizons[index];
    const residuals = new Distribution(longHorizons[index].residuals, horizon.smoothing);
    const ofMoves = predictChange(horizon, longHorizons[index], this.#outlook, this.#exposures[steps]);
    const { level, usualLevel } = this.#outlook;
    const standing = { level, usualLevel: Math.max(usualLevel, leastUsualLevel) };
    const change = withPolicyCycle(withinReach(ofMoves, residuals, reach), standing, horizon.years);
    return { steps, change, residuals };
  }
}
