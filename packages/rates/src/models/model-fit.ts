import { failure, type Failure, isFailure } from '@driftline/core';
import { type GmmMethod, type MomentConditions, RecursiveGmm } from '@driftline/gmm';
import { type Grid, zeros } from '@driftline/numerics';
import { type Figure, toDecimal, type Unit } from '@driftline/schema';
import { resolveParams } from './catalogue.ts';
import { holding, localCoordinates, plainCoordinates } from './coordinates.ts';
import { type Figures, figuresOf, mapFigures, valuesOf } from './figures.ts';
import { driftLine, type ModelInput } from './drift-line.ts';
import type { ModelCode } from './model-code.ts';
import { type Params, shiftOf, type ShortRateModel } from './model.ts';
import { MoveConditions } from './move-conditions.ts';
import type { Procedure } from './procedure.ts';
import { type Caution, cautionsOf, screenFit, screenSummary } from './screening.ts';

export const momentKinds = ['exact', 'euler'] as const;
export const gmmMethods = ['iterated', 'two-step', 'cue'] as const satisfies GmmMethod[];

/** How a model is fitted. Giving `moments` or `gmm` asks for textbook GMM, in which every moment bends the parameters. */
export interface FitSettings {
  /** `exact` lets reversion act within a step; `euler` does not, and lowers β and σ by about βΔ/2. */
  moments?: (typeof momentKinds)[number];
  /** Default: `iterated`, if `moments` is given. */
  gmm?: (typeof gmmMethods)[number];
  /** Models of positive rates are fitted to the rate plus this. */
  shift?: number;
  /** Where to start, in place of the model's `matching` or its defaults. */
  start?: Partial<Params>;
  /** Parameters to hold at these values. */
  fix?: Params;
  /** The unit of the rates, for the fit's `decimal`. */
  unit?: Unit;
}

export interface ModelFit {
  ok: true;
  /** Null where the data put no bound on a parameter and its value means nothing. */
  params: Figures;
  /** The same for the rate as a decimal, if its `unit` is given and the model has `rescaled`. */
  decimal?: Figures;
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
type Solve = (conditions: MomentConditions, weight?: Grid) => ReturnType<RecursiveGmm['read']>;

/**
 * How far θ may lie from the closed-form estimate for a solve to start from the last one. On short rolling windows of
 * SOFR, fed funds and bills, a search from there met another solution, or none, from 0.4 out under a rejected model,
 * and from 0.06 out where the vol's slope is free: those conditions can have two roots.
 */
const RADIUS = { fixedSlope: 0.25, freeSlope: 0.04 };

/** A model, and how it is to be fitted. */
export interface Fitting {
  model: ShortRateModel;
  settings: FitSettings;
  procedure: Procedure;
}

/** The solver for a model's θ. With `matching`, θ = 0 is the closed-form estimate and needs no first step. */
export function solverOf({ model, settings, procedure: { method, free } }: Fitting): RecursiveGmm {
  const warm = model.matching !== undefined && !settings.start;
  const slope = model.matching?.free.includes('logVolSlope') ? 'freeSlope' : 'fixedSlope';
  const radius = warm ? RADIUS[slope] : Infinity;
  return new RecursiveGmm(zeros(free.length), {
    method,
    warm,
    // These are defined by their first step, which must not depend on the last solve.
    radius: method === 'two-step' || method === 'cue' ? 0 : radius,
    tolerance: 1e-4,
    maxIterations: 60,
  });
}

/** Fits one model, and gives it in decimals too if told the `unit`. For a model of positive rates, the levels are already shifted. */
export function fitSummary(
  fitting: Fitting,
  summary: ModelInput,
  solve: Solve,
  unit?: Unit,
): ModelFit | Failure<ModelCode> {
  const { model, settings, procedure } = fitting;
  const exact = settings.moments !== 'euler';
  const hopeless = screenSummary(model, summary, exact);
  if (hopeless) return hopeless;
  const shift = shiftOf(model, settings);
  const held = heldFigures(fitting, summary, shift);
  if (isFailure(held)) return held;

  const all =
    model.matching && !settings.start
      ? localCoordinates(model, model.matching, summary, exact)
      : plainCoordinates(model, resolveParams(model, settings.start));
  const coordinates = holding(model, all, valuesOf(held));
  const { instruments, weight } = procedure.moments(summary);
  const conditions = new MoveConditions(model, summary, coordinates, instruments, exact);
  const solved = solve(conditions, weight);
  if (!solved.ok)
    return failure(
      solved.reason === 'too-few-rows' || solved.reason === 'infeasible' ? 'no-fit' : solved.reason,
      `There is no fit: ${solved.message}.`,
    );

  const values = coordinates(solved.params);
  const absurd =
    screenFit(model, summary, values, conditions.meanVariance(solved.params)) ??
    procedure.screen(summary, values);
  if (absurd) return absurd;

  const dispersion = solved.momentCovariance[instruments.drift][instruments.drift];
  const variance = (level: number): number => model.variance(level + shift, values);
  const fit = procedure.inference(solved, summary, { variance, dispersion, shift });
  /** The figures for the rate times `by`. */
  const figuresAt = (by: number): Figures => {
    const rescaled = (params: Params): Params => Object.assign(params, model.rescaled?.(params, by));
    const figures = figuresOf(model, by === 1 ? coordinates : (theta) => rescaled(coordinates(theta)), fit);
    Object.assign(figures, by === 1 ? held : mapFigures(held, rescaled, values));
    const { levelParam, positive } = model;
    if (levelParam && positive) figures[levelParam] = unshifted(figures[levelParam], by * shift);
    return figures;
  };
  const params = figuresAt(1);
  if (!Object.values(params).every(isFiniteFigure))
    return failure('not-converged', 'There is no fit: the errors are not finite.');
  const decimal = unit && model.rescaled && { decimal: figuresAt(toDecimal[unit]) };
  const cautions = cautionsOf(model, summary, values, params);
  const { j, df, pValue } = fit;
  return {
    ok: true,
    params,
    ...decimal,
    j,
    df,
    pValue,
    rejected: pValue !== null && pValue < 0.05,
    cautions,
  };
}

/** The parameters that the solver does not seek, for the shifted rate. */
function heldFigures(
  { model, settings: { fix = {} }, procedure: { fromLine } }: Fitting,
  summary: ModelInput,
  shift: number,
): Record<string, Figure> | Failure<ModelCode> {
  const held: Record<string, Figure> = {};
  if (fromLine) {
    // Where α is not the level itself, as in a model of its log, it says nothing to the line.
    const alpha = model.levelParam ? fix[model.levelParam] : undefined;
    const line = driftLine(summary, { fix: { alpha, beta: fix.beta }, shift });
    if (isFailure(line)) return line;
    if (model.positive && (alpha === undefined ? line.alpha.value : alpha + shift) <= 0)
      return failure('misfit', 'The rate reverts to a level at or below zero, which the model cannot.');
    Object.assign(
      held,
      mapFigures(line, ({ alpha, beta }) => fromLine({ alpha, beta }, summary)),
    );
  }
  for (const name of Object.keys(model.defaults).filter((name) => name in fix)) {
    const value = fix[name] + (name === model.levelParam ? shift : 0);
    held[name] = { value, low: value, high: value, se: 0 };
  }
  return held;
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
