import { failure, type Failure, isFailure } from '@driftline/core';
import type { ModelCode } from '../../models/model-code.ts';
import { modelData, type ModelData } from '../../models/model-data.ts';
import { ModelGmm } from '../../models/model-gmm.ts';
import type { Estimate } from '../../record/estimate.ts';
import { quoteNoise } from '../../features/quote-noise.ts';
import { moveNodes } from '../../features/move-lattice.ts';
import { type ModelName, models } from '../../models/catalogue.ts';
import type { ContextOf, Filter, Section } from '../../section.ts';
import type { RateSettings } from '../../settings.ts';
import { models as declaration } from './declaration.ts';
import { levelSection } from '../level/section.ts';
import { options } from './options.ts';

/** A model's estimator. It holds no rows, only its last solution, which each estimate refreshes from the window. */
function estimatorOf(model: ModelName, { moments, gmm, shift: given }: RateSettings): Filter<ModelGmm> {
  const shift = (models[model].positive && given) || 0;
  return {
    name: `model:${model}:${moments}:${gmm}:${shift}`,
    create: () => new ModelGmm({ model, moments, gmm, shift }),
  };
}

function dataOf(context: ContextOf<typeof declaration>): ModelData | Failure<ModelCode> {
  if (context.shared(quoteNoise)) {
    return failure(
      'quote-noise',
      "Moves that undo themselves at once, as quote noise and spikes do, would inflate a model's reversion and " +
        'vol. A longer --step lessens them.',
    );
  }
  const { recent, estimate, settings, stepsPerYear } = context;
  const observed = { min: estimate.level?.min ?? Infinity, count: context.observations, latest: recent.rate };
  return modelData(context.shared(moveNodes), { stepsPerYear, shift: settings.shift }, observed);
}

function entryOf(
  context: ContextOf<typeof declaration>,
  data: ModelData,
  name: ModelName,
): Estimate['models'][string] {
  const fit = context.state(estimatorOf(name, context.settings)).refresh(data);
  if (!fit.ok) {
    context.note(fit.reason, `models.${name}`, fit.message);
    return null;
  }
  for (const { reason, message, param } of fit.cautions) {
    context.note(reason, param ? `models.${name}.params.${param}` : `models.${name}`, message);
  }
  const { params, j, df, pValue, rejected } = fit;
  return { params, j, df, pValue, rejected };
}

/** The chosen short-rate models, each fitted by recursive GMM from the shared lattice. */
export const modelsSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  needs: ({ models }) => (models.length ? [moveNodes, quoteNoise, levelSection] : []),
  filters: ({ settings }) => settings.models.map((name) => estimatorOf(name, settings)),
  shapedBy: ({ models: names, moments, gmm, shift }) => ({
    models: names,
    ...(names.length > 0 && { moments, gmm }),
    ...(names.some((name) => models[name].positive) && { shift: shift || undefined }),
  }),
  read(context) {
    const names = context.settings.models;
    if (names.length === 0) return { models: {} };
    const data = dataOf(context);
    if (isFailure(data)) context.note(data.reason, 'models', data.message);
    return {
      models: Object.fromEntries(
        names.map((name) => [name, isFailure(data) ? null : entryOf(context, data, name)]),
      ),
    };
  },
};
