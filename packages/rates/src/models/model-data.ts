import { type Failure, isFailure } from '@driftline/core';
import type { Nodes } from '@driftline/kernel';
import { type ModelName, resolveModel } from './catalogue.ts';
import { condense } from './condense.ts';
import type { ModelCode } from './model-code.ts';
import type { ShortRateModel } from './model.ts';
import { type MoveSummary, summaryOf } from './move-summary.ts';
import { type Observed, positiveNodes } from './positive-nodes.ts';
import type { Chronicle } from './held-line.ts';

/** The moves as a model sees them: shifted, if it needs positive rates. */
export type ModelData = (model: ModelName | ShortRateModel) => (MoveSummary & Chronicle) | Failure<ModelCode>;

/** Prepares a lattice of moves once, for any number of models. It fails if none of them could be fitted. */
export function modelData(
  nodes: Nodes,
  { stepsPerYear = 252, shift = 0 }: { stepsPerYear?: number; shift?: number },
  chronicleOf: (summary: MoveSummary) => Chronicle,
  observed?: Observed,
): ModelData | Failure<ModelCode> {
  const plain = summaryOf(nodes, stepsPerYear);
  if (isFailure(plain)) return plain;
  const { speed, blocks } = chronicleOf(plain);
  let positive: MoveSummary | Failure<ModelCode> | undefined;
  const positiveSummary = (): MoveSummary | Failure<ModelCode> => {
    const inside = positiveNodes(nodes, shift, observed);
    if (isFailure(inside)) return inside;
    return inside === nodes ? plain : summaryOf(inside, stepsPerYear);
  };
  const condensed = new Map<MoveSummary, MoveSummary & Chronicle>();

  return (model) => {
    const summary = resolveModel(model).positive ? (positive ??= positiveSummary()) : plain;
    if (isFailure(summary)) return summary;
    // Condensing needs smooth functions, and a user's own model may have kinks.
    if (typeof model !== 'string') return { speed, blocks, ...summary };
    const few = condensed.get(summary) ?? { speed, blocks, ...summary, points: condense(summary) };
    condensed.set(summary, few);
    return few;
  };
}
