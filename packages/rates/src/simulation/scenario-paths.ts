import { UsageError } from '@driftline/schema';
import { type ModelName, models } from '../models/catalogue.ts';
import { lowerBoundOf } from '../pricing/lower-bound.ts';
import { interpolate } from '../pricing/short-rate.ts';
import type { Estimate } from '../record/estimate.ts';
import { MOST_SPIKES } from '../sections/drift/fast-part.ts';
import { changeQuantilesOf } from './change-quantiles.ts';
import { forecastPaths } from './forecast-paths.ts';
import { createStepper, type Dynamics, type SimulationOptions } from './simulate.ts';
import { stable } from './stability.ts';

/** Fills `path`, of one more than `steps` rates, with the start and the next scenario. */
export type DrawPath = (path: Float64Array) => void;

/** What to draw from an estimate. The simulation's options replace the estimate's own, and need a model or the curves. */
export interface ScenarioOptions extends Omit<SimulationOptions, 'model' | 'substeps'> {
  /** Default: `forecast`. */
  model?: 'forecast' | 'curves' | ModelName;
  steps: number;
}

/** Independent seeded paths of a model, each of `steps` steps. Explosive parameters throw a UsageError. */
export function modelPaths(options: SimulationOptions & { steps: number }): DrawPath {
  const stepper = stable(createStepper(options), options);
  const start = stepper.rate;
  return (path) => {
    path[0] = stepper.rate = start;
    for (let step = 1; step <= options.steps; step++) path[step] = stepper.next();
  };
}

/** Independent seeded paths from an estimate's latest rate. What it cannot give throws a UsageError that says why. */
export function scenarioPaths(estimate: Estimate, options: ScenarioOptions): DrawPath {
  const { model = 'forecast', steps, seed = 1 } = options;
  const { start = estimate.level.last, stepsPerYear = estimate.window.stepsPerYear } = options;
  if (!(Number.isInteger(steps) && steps > 0)) throw new UsageError(`steps is ${steps}`);
  if (model === 'forecast') {
    const { forecast, vol, window, level, unit } = estimate;
    const moveSize = ((forecast?.vol ?? vol)?.value ?? 0) / Math.sqrt(window.stepsPerYear);
    const lowerBound = unit ? lowerBoundOf(Math.min(level.min, start), unit) : -Infinity;
    return forecastPaths(changeQuantilesOf(estimate, steps), { start, steps, seed, moveSize, lowerBound });
  }
  const dynamics = model === 'curves' ? { model: curvesOf(estimate) } : fitOf(estimate, model, options);
  return modelPaths({ ...options, start, stepsPerYear, ...dynamics });
}

function whyNo({ notes }: Estimate, field: string, otherwise: string): string {
  return (
    notes.find((note) => field === note.field || field.startsWith(`${note.field}.`))?.message ?? otherwise
  );
}

/** Both curves are flat beyond their ends, and there the drift never points away from the data. */
function curvesOf(estimate: Estimate): Dynamics {
  const { curve } = estimate;
  const [drift, vol] = curve ? [curve.drift, curve.vol].map((values) => interpolate(curve.rate, values)) : [];
  if (!curve || !drift || !vol)
    throw new UsageError(`there are no curves. ${whyNo(estimate, 'curve', 'Replay with them computed.')}`);
  if ((estimate.drift.fast?.share.value ?? 0) > MOST_SPIKES)
    throw new UsageError(
      'the moves are mostly spikes, which the curves would draw as lasting: use the forecast',
    );
  const known = curve.rate.filter((_, point) => curve.drift[point] !== null);
  const [lowest, highest] = [Math.min(...known), Math.max(...known)];
  return {
    drift: (rate) =>
      rate < lowest ? Math.max(drift(rate), 0) : rate > highest ? Math.min(drift(rate), 0) : drift(rate),
    vol,
  };
}

function fitOf(
  estimate: Estimate,
  model: ModelName,
  { params, shift }: ScenarioOptions,
): SimulationOptions & { model: ModelName } {
  const fit = estimate.models[model];
  if (!fit)
    throw new UsageError(
      `there is no ${model} fit. ${whyNo(estimate, `models.${model}`, `Replay with --models ${model}.`)}`,
    );
  // A parameter that the record lacks must not quietly take the model's default.
  const fitted = Object.keys(models[model].defaults).map((name) => [name, fit.params[name] ?? null] as const);
  shift ??= fit.shift;
  if (models[model].positive && estimate.level.min + (shift ?? 0) <= 0)
    throw new UsageError(`${model} was fitted to shifted rates: give the --shift that replay was given`);
  return { model, shift, params: { ...Object.fromEntries(fitted), ...params } };
}
