import { failure, type Failure } from '@driftline/core';
import { type GmmMethod, type MomentConditions, RecursiveGmm } from '@driftline/gmm';
import { zeros } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { resolveParams } from './catalogue.ts';
import { localCoordinates, plainCoordinates } from './coordinates.ts';
import { figuresOf } from './figures.ts';
import type { ModelCode } from './model-code.ts';
import type { Params, ShortRateModel } from './model.ts';
import { MoveConditions } from './move-conditions.ts';
import type { MoveSummary } from './move-summary.ts';
import { type Caution, cautionsOf, screenFit, screenSummary } from './screening.ts';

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

/** Solves for θ, from 0 or from an earlier solution. */
type Solve = (conditions: MomentConditions) => ReturnType<RecursiveGmm['read']>;

/**
 * How far θ may lie from the closed-form estimate for a solve to start from the last one. On short rolling windows of
 * SOFR, fed funds and bills, a search from there met another solution, or none, from 0.4 out under a rejected model,
 * and from 0.06 out where the vol's slope is free: those conditions can have two roots.
 */
const RADIUS = { fixedSlope: 0.25, freeSlope: 0.04 };

/** The solver for a model's θ. With `matching`, θ = 0 is the closed-form estimate and needs no first step. */
export function solverOf(
  { defaults, matching }: ShortRateModel,
  { gmm = 'iterated', start }: FitSettings,
): RecursiveGmm {
  const warm = matching !== undefined && !start;
  const slope = matching?.free.includes('logVolSlope') ? 'freeSlope' : 'fixedSlope';
  const radius = warm ? RADIUS[slope] : Infinity;
  return new RecursiveGmm(zeros(Object.keys(defaults).length), {
    method: gmm,
    warm,
    // The other methods are defined by their first step, which must not depend on the last solve.
    radius: gmm === 'iterated' ? radius : 0,
    tolerance: 1e-4,
    maxIterations: 60,
  });
}

/** Fits one model. For a model of positive rates, the summary's levels are already shifted. */
export function fitSummary(
  model: ShortRateModel,
  summary: MoveSummary,
  settings: FitSettings,
  solve: Solve,
): ModelFit | Failure<ModelCode> {
  const exact = settings.moments !== 'euler';
  const hopeless = screenSummary(model, summary, exact);
  if (hopeless) return hopeless;

  const coordinates =
    model.matching && !settings.start
      ? localCoordinates(model, model.matching, summary, exact)
      : plainCoordinates(model, resolveParams(model, settings.start));
  const conditions = new MoveConditions(model, summary, coordinates, exact);
  const fit = solve(conditions);
  if (!fit.ok)
    return failure(
      fit.reason === 'too-few-rows' || fit.reason === 'infeasible' ? 'no-fit' : fit.reason,
      `There is no fit: ${fit.message}.`,
    );

  const values = coordinates(fit.params);
  const absurd = screenFit(model, summary, values, conditions.meanVariance(fit.params));
  if (absurd) return absurd;

  const params = figuresOf(model, coordinates, fit);
  if (!Object.values(params).every(isFiniteFigure))
    return failure('not-converged', 'There is no fit: the errors are not finite.');
  if (model.levelParam && model.positive) {
    params[model.levelParam] = unshifted(params[model.levelParam], settings.shift ?? 0);
  }
  const cautions = cautionsOf(model, summary, values, params);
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
