import { isFailure } from '@driftline/core';
import { quote, UsageError } from '@driftline/schema';
import type { ModelData } from '../../models/model-data.ts';
import { checkFixed, ModelGmm } from '../../models/model-gmm.ts';
import { type Params, shiftOf } from '../../models/model.ts';
import type { Estimate } from '../../record/estimate.ts';
import { type ModelName, models } from '../../models/catalogue.ts';
import { bySettings, type ContextOf, type Filter, type Section } from '../../section.ts';
import type { RateSettings } from '../../settings.ts';
import { dataInputs, dataOf } from './data.ts';
import { models as declaration } from './declaration.ts';
import { options } from './options.ts';
import { wrongUnit } from '../../features/unit-check.ts';

/** Those of `--fix` that a model has. */
function fixedOf(model: ModelName, { fix = {} }: RateSettings): Params {
  return Object.fromEntries(
    Object.entries(fix).filter(([name]) => Object.hasOwn(models[model].defaults, name)),
  );
}

/** A model's estimator. It holds no rows, only its last solution, which each estimate refreshes from the window. */
function estimatorOf(model: ModelName, settings: RateSettings): Filter<ModelGmm> {
  const { moments, gmm } = settings;
  const shift = shiftOf(models[model], settings);
  const fix = fixedOf(model, settings);
  return {
    name: ['model', model, moments, gmm, shift, ...Object.entries(fix)].join(':'),
    create: () => new ModelGmm({ model, moments, gmm, shift, fix }),
  };
}

const estimatorsOf = bySettings((settings) =>
  Object.fromEntries(settings.models.map((name) => [name, estimatorOf(name, settings)])),
);

function entryOf(
  context: ContextOf<typeof declaration>,
  data: ModelData,
  name: ModelName,
): Estimate['models'][string] {
  const { settings } = context;
  const unit = context.shared(wrongUnit) ? undefined : settings.unit;
  const fit = context.state(estimatorsOf(settings)[name]).refresh(data, unit);
  if (!fit.ok) {
    context.note(fit.reason, `models.${name}`, fit.message);
    return null;
  }
  for (const { reason, message, param } of fit.cautions) {
    context.note(reason, param ? `models.${name}.params.${param}` : `models.${name}`, message);
  }
  const { params, decimal, j, df, pValue, rejected } = fit;
  const shift = shiftOf(models[name], settings);
  return {
    params,
    ...(decimal && { decimal }),
    ...(shift ? { shift } : {}),
    j,
    df,
    pValue,
    rejected,
  };
}

/** The chosen short-rate models, each fitted by recursive GMM from the shared lattice. */
export const modelsSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  needs: (settings) => (settings.models.length ? dataInputs(settings) : []),
  check(settings) {
    if (settings.models.length === 0) return;
    for (const name of Object.keys(settings.fix ?? {}))
      if (!settings.models.some((model) => Object.hasOwn(models[model].defaults, name)))
        throw new UsageError(`--fix names ${quote(name)}, which is no parameter of any of --models`);
    for (const model of settings.models) checkFixed(models[model], fixedOf(model, settings));
  },
  filters: ({ settings }) => Object.values(estimatorsOf(settings)),
  // The unit only adds the same fit in decimals.
  shapedBy: ({ models: names, moments, gmm, shift, fix }) => ({
    models: names,
    ...(names.length > 0 && { moments, gmm, fix }),
    ...(names.some((name) => models[name].positive) && { shift: shift || undefined }),
  }),
  read(context) {
    const names = context.settings.models;
    if (names.length === 0) return { models: {} };
    const data = dataOf(context, context.settings);
    if (isFailure(data)) context.note(data.reason, 'models', data.message);
    return {
      models: Object.fromEntries(
        names.map((name) => [name, isFailure(data) ? null : entryOf(context, data, name)]),
      ),
    };
  },
};
