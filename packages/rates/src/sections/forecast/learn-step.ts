import { eventIndicators } from './calendar.ts';
import type { Design } from './design.ts';
import { standardise } from './forecast.ts';
import { moveBetween } from './input.ts';
import { keepChange, learnChange } from './long-horizon.ts';
import { learnMove, moveResiduals, predictMove, winsorise } from './next-move.ts';
import { isDue } from './pending.ts';
import { outlookOf } from './projection.ts';
import { learnVol } from './realised-vol.ts';
import { addMove, isActive, regressorsOf, type RunningMeans, slowestSize } from './running-means.ts';
import { HALF_HOUR, nextTime } from './schedule.ts';
import { addQuoteMove } from './signal-share.ts';
import type { Latest, State } from './state.ts';
import { learnTimeOfDay } from './time-of-day.ts';

/** Scores the move from `previous` to `latest` against its forecast, and teaches it to each of the state's models. */
export function learnStep(
  design: Design,
  state: State,
  { means, previous, latest }: { means: RunningMeans; previous: Latest; latest: Latest },
): void {
  const { nextMove, kinds } = state;
  const { step, calendar } = design;
  const { time, rate } = latest;
  const ofCalendar = calendar.indicators(previous.time, time, nextTime(latest.schedule, design, time));
  const ofEvents = eventIndicators(calendar, kinds, { now: latest.events, before: previous.events });
  const indicators = ofEvents.length > 0 ? ofCalendar.concat(ofEvents) : ofCalendar;
  const regressors = regressorsOf(means, previous.rate);
  const prediction = predictMove(nextMove, regressors, indicators);
  const { factor, scale } = prediction;
  const move = moveBetween(previous, rate, means.largest);
  const bounded = winsorise(move, scale);

  // Steps that had no forecast would only teach the models that nothing ever happens.
  if (isActive(means)) {
    const residual = standardise(move, prediction);
    const tailProbability = moveResiduals(nextMove).tailProbability(residual);
    const size = Math.sqrt((move / factor) ** 2 + regressors.floor ** 2);
    state.surprise = { move, residual, tailProbability, size };

    // These come first, since a forecast that they keep rests on the other models as they were before the move.
    for (let index = 0; index < design.longHorizons.length; index++) {
      const horizon = design.longHorizons[index];
      const model = state.longHorizons[index];
      if (isDue(model.pending, horizon.steps))
        keepChange(horizon, model, outlookOf(state, means, regressors, previous.rate));
      learnChange(horizon, model, move, factor);
    }
    const slowSize = slowestSize(means) * factor;
    const sharesHalfHours = step < HALF_HOUR;
    learnMove(
      nextMove,
      { regressors, indicators: sharesHalfHours ? ofEvents : indicators, prediction },
      move,
    );
    if (sharesHalfHours)
      learnTimeOfDay(nextMove.scaleEffects, ofCalendar, Math.abs(bounded) / slowSize, step);
    if (design.intraday) addQuoteMove(state.quotes, winsorise(move, slowSize), slowSize);
    learnVol(state.vol, regressors, move, factor);
  }
  addMove(means, { move: bounded, whole: move, factor, rate });
}
