import { type GmmMethod, solveGmm } from '@driftline/gmm';
import type { Figure } from '@driftline/schema';
import { resolveParams } from './catalogue.ts';
import { localCoordinates, plainCoordinates } from './coordinates.ts';
import { figuresOf } from './figures.ts';
import type { Params, ShortRateModel } from './model.ts';
import { MoveConditions } from './move-conditions.ts';
import { type Refusal, refusal } from './refusal.ts';
import type { Sample } from './sample.ts';
import { type Caution, cautionsOf, screenFit, screenSample } from './screening.ts';

export const momentKinds = ['exact', 'euler'] as const;
export const gmmMethods = ['iterated', 'two-step', 'cue'] as const satisfies GmmMethod[];

export interface FitSettings {
  /** `exact` (the default) lets reversion act within a step; `euler` does not, and lowers β and σ by about βΔ/2. */
  moments?: (typeof momentKinds)[number];
  /** Default: `iterated`. */
  gmm?: (typeof gmmMethods)[number];
  /** Models of positive rates are fitted to the rate plus this. */
  shift?: number;
  /** Where to start, in place of the model's `matching` or its defaults. */
  start?: Partial<Params>;
}

export interface ModelFit {
  ok: true;
  /** Null where the data put no bound on a parameter and its value means nothing. */
  params: Record<string, Figure | null>;
  j: number;
  df: number;
  /** Null for a model with as many parameters as moments: it is untested. */
  pValue: number | null;
  /** At 5%. */
  rejected: boolean;
  /** What to bear in mind about the figures. */
  cautions: Caution[];
}

/** Fits one model. For a model of positive rates, the sample's levels are already shifted. */
export function fitSample(model: ShortRateModel, sample: Sample, settings: FitSettings): ModelFit | Refusal {
  const exact = settings.moments !== 'euler';
  const hopeless = screenSample(model, sample, exact);
  if (hopeless) return hopeless;

  const { matching } = model;
  const local = matching && !settings.start ? localCoordinates(model, matching, sample, exact) : undefined;
  const coordinates = local ?? plainCoordinates(model, resolveParams(model, settings.start));
  const conditions = new MoveConditions(model, sample, coordinates, exact);
  const origin = Object.keys(model.defaults).map(() => 0);
  const fit = solveGmm(conditions, origin, {
    method: settings.gmm,
    warm: Boolean(local),
    tolerance: 1e-4,
    maxIterations: 60,
  });
  if (!fit.ok)
    return refusal(
      fit.reason === 'too-few-rows' || fit.reason === 'infeasible' ? 'no-fit' : fit.reason,
      `There is no fit: ${fit.message}.`,
    );

  const values = coordinates(fit.params);
  const absurd = screenFit(model, sample, values, conditions.meanVariance(fit.params));
  if (absurd) return absurd;

  const params = figuresOf(model, coordinates, fit);
  if (!Object.values(params).every(isFiniteFigure))
    return refusal('not-converged', 'There is no fit: the errors are not finite.');
  if (model.levelParam && model.positive) {
    params[model.levelParam] = unshifted(params[model.levelParam], settings.shift ?? 0);
  }
  const cautions = cautionsOf(model, sample, values, params);
  const { j, df, pValue } = fit;
  return { ok: true, params, j, df, pValue, rejected: pValue !== null && pValue < 0.05, cautions };
}

function isFiniteFigure(figure: Figure | null): boolean {
  return !figure || Number.isFinite(figure.value + (figure.low ?? 0) + (figure.high ?? 0) + (figure.se ?? 0));
}

/** A level of the shifted rate as one of the rate. An unbounded one that the model could never reach is withheld. */
function unshifted(figure: Figure | null, shift: number): Figure | null {
  if (!figure || (figure.low === null && figure.value <= 0)) return null;
  const { value, low, high, se } = figure;
  return {
    value: value - shift,
    low: low === null ? null : low - shift,
    high: high === null ? null : high - shift,
    se,
  };
}
