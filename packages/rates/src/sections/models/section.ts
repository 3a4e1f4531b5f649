import type { Estimate } from '../../record/estimate.ts';
import { quoteNoise } from '../../features/quote-noise.ts';
import { moveNodes } from '../../features/move-lattice.ts';
import type { ContextOf, Section } from '../../section.ts';
import { type ModelName, models } from '../../models/catalogue.ts';
import { type Fitter, fitterOf } from '../../models/fitter.ts';
import { type Refusal, refusal } from '../../models/refusal.ts';
import { models as declaration } from './declaration.ts';
import { levelSection } from '../level/section.ts';
import { options } from './options.ts';

function fitterFor(context: ContextOf<typeof declaration>): Fitter | Refusal {
  if (context.shared(quoteNoise)) {
    return refusal(
      'quote-noise',
      "Moves that undo themselves at once, as quote noise and spikes do, would inflate a model's reversion and " +
        'vol. A longer --step lessens them.',
    );
  }
  const { recent, estimate, settings, stepsPerYear } = context;
  const min = estimate.level?.min ?? Infinity;
  return fitterOf(context.shared(moveNodes), stepsPerYear, settings, {
    min,
    count: context.observations,
    latest: recent.rate,
  });
}

function entryOf(
  context: ContextOf<typeof declaration>,
  fitter: Fitter,
  name: ModelName,
): Estimate['models'][string] {
  const fit = fitter(name);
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

/** The chosen short-rate models, each fitted by GMM from the shared lattice. */
export const modelsSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  needs: ({ models }) => (models.length ? [moveNodes, quoteNoise, levelSection] : []),
  shapedBy: ({ models: names, moments, gmm, shift }) => ({
    models: names,
    ...(names.length > 0 && { moments, gmm }),
    ...(names.some((name) => models[name].positive) && { shift: shift || undefined }),
  }),
  read(context) {
    const names = context.settings.models;
    if (names.length === 0) return { models: {} };
    const fitter = fitterFor(context);
    if ('ok' in fitter) context.note(fitter.reason, 'models', fitter.message);
    return {
      models: Object.fromEntries(
        names.map((name) => [name, 'ok' in fitter ? null : entryOf(context, fitter, name)]),
      ),
    };
  },
};
