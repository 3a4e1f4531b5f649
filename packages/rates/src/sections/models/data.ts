import { failure, type Failure } from '@driftline/core';
import { moveNodes } from '../../features/move-lattice.ts';
import { quoteNoise } from '../../features/quote-noise.ts';
import type { SerialFigures } from '../../models/drift-line.ts';
import type { ModelCode } from '../../models/model-code.ts';
import { modelData, type ModelData } from '../../models/model-data.ts';
import type { FitSettings } from '../../models/model-fit.ts';
import { isTextbook } from '../../models/procedure.ts';
import type { Context, Feature, Section } from '../../section.ts';
import { curveMoves } from '../curve/moves.ts';
import { fastPart, MOST_SPIKES } from '../drift/fast-part.ts';
import { reversionOf } from '../drift/reversion.ts';
import { levelSection } from '../level/section.ts';

export function dataInputs(settings: FitSettings): (Feature | Section)[] {
  return [moveNodes, quoteNoise, levelSection, ...(isTextbook(settings) ? [] : [fastPart, curveMoves])];
}

/** The window as its models see it, or why none can describe it. */
export function dataOf(context: Context, settings: FitSettings): ModelData | Failure<ModelCode> {
  if (context.shared(quoteNoise)) {
    return failure(
      'quote-noise',
      "Moves that undo themselves at once, as quote noise and spikes do, would inflate a model's reversion and " +
        'vol. A longer --step lessens them.',
    );
  }
  const share = (!isTextbook(settings) && context.shared(fastPart)?.share.value) || 0;
  if (share > MOST_SPIKES) {
    return failure(
      'mostly-spikes',
      `What soon fades makes up ${Math.round(100 * share)}% of the squared moves, and a model of one factor cannot ` +
        'hold both that and the level. Use drift.beta with drift.fast.levelVol, or a longer --step.',
    );
  }
  const { recent, estimate, stepsPerYear } = context;
  const observed = { min: estimate.level?.min ?? Infinity, count: context.observations, latest: recent.rate };
  const serialFigures = (): SerialFigures =>
    isTextbook(settings)
      ? {}
      : { speed: context.shared(reversionOf), blocks: context.shared(curveMoves)?.blocks };
  return modelData(
    context.shared(moveNodes),
    { stepsPerYear, shift: settings.shift },
    serialFigures,
    observed,
  );
}
