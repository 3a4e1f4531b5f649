import type { Nodes } from '@driftline/kernel';
import { type ModelName, resolveModel } from './catalogue.ts';
import { condense } from './condense.ts';
import { fitSample, type FitSettings, type ModelFit } from './fit-sample.ts';
import type { ShortRateModel } from './model.ts';
import { type Observed, positiveNodes } from './positive-nodes.ts';
import type { Refusal } from './refusal.ts';
import { type Sample, sampleOf } from './sample.ts';

export type Fitter = (model: ModelName | ShortRateModel) => ModelFit | Refusal;

/** Fits any number of models to one lattice of moves, preparing it once. Refuses if no model could be fitted. */
export function fitterOf(
  nodes: Nodes,
  stepsPerYear: number,
  settings: FitSettings,
  observed?: Observed,
): Fitter | Refusal {
  const plain = sampleOf(nodes, stepsPerYear);
  if ('ok' in plain) return plain;
  let positive: Sample | Refusal | undefined;
  const positiveSample = (): Sample | Refusal => {
    const inside = positiveNodes(nodes, settings.shift ?? 0, observed);
    if ('ok' in inside) return inside;
    return inside === nodes ? plain : sampleOf(inside, stepsPerYear);
  };
  const condensed = new Map<Sample, Sample>();

  return (given) => {
    const model = resolveModel(given);
    const sample = model.positive ? (positive ??= positiveSample()) : plain;
    if ('ok' in sample) return sample;
    // Condensing needs smooth functions, and a user's own model may have kinks.
    if (typeof given !== 'string') return fitSample(model, sample, settings);
    const few = condensed.get(sample) ?? {
      ...sample,
      points: condense(sample.points, sample.level, sample.spread),
    };
    condensed.set(sample, few);
    return fitSample(model, few, settings);
  };
}
