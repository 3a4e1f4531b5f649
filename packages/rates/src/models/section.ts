import type { Estimate } from '@driftline/schema';
import { quoteNoise } from '../dynamics/quote-noise.ts';
import { moveLattice, moveNodes } from '../move-lattice.ts';
import type { Context, Section } from '../section.ts';
import type { ModelName } from './catalogue.ts';
import { type Fitter, fitterOf } from './fitter.ts';
import { type Refusal, refusal } from './refusal.ts';

function fitterFor(context: Context): Fitter | Refusal {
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

function entryOf(context: Context, fitter: Fitter, name: ModelName): Estimate['models'][string] {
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
export const modelsSection: Section = {
  statistics: ({ settings }) => (settings.models.length ? [moveLattice] : []),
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
