import { type Failure, isFailure } from '@driftline/core';
import type { Nodes } from '@driftline/kernel';
import { type ModelName, resolveModel } from './catalogue.ts';
import type { ModelCode } from './model-code.ts';
import type { ShortRateModel } from './model.ts';
import { type MoveSummary, summaryOf } from './move-summary.ts';
import { type Observed, positiveNodes } from './positive-nodes.ts';
import type { SerialFigures, ModelInput } from './drift-line.ts';

/** The moves as a model sees them: shifted, if it needs positive rates. */
export type ModelData = (model: ModelName | ShortRateModel) => ModelInput | Failure<ModelCode>;

/** Prepares a lattice of moves once, for any number of models. It fails if none of them could be fitted. */
export function modelData(
  nodes: Nodes,
  { stepsPerYear = 252, shift = 0 }: { stepsPerYear?: number; shift?: number },
  serialFiguresOf: (summary: MoveSummary) => SerialFigures,
  observed?: Observed,
): ModelData | Failure<ModelCode> {
  const plain = summaryOf(nodes, stepsPerYear);
  if (isFailure(plain)) return plain;
  const serial = serialFiguresOf(plain);
  const everywhere = Object.assign(plain, serial);
  let positive: ModelInput | Failure<ModelCode> | undefined;
  const positiveInput = (): ModelInput | Failure<ModelCode> => {
    const inside = positiveNodes(nodes, shift, observed);
    if (inside === nodes) return everywhere;
    const summary = isFailure(inside) ? inside : summaryOf(inside, stepsPerYear);
    return isFailure(summary) ? summary : Object.assign(summary, serial);
  };

  return (model) => {
    const input = resolveModel(model).positive ? (positive ??= positiveInput()) : everywhere;
    // Condensing needs smooth functions, and a user's own model may have kinks.
    return isFailure(input) || typeof model === 'string' ? input : { ...input, points: input.nodes };
  };
}
