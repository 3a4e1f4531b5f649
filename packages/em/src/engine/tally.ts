import { isFailure } from '@driftline/core';
import { effectiveCount, invert, plus, scaled, times, zeros } from '@driftline/numerics';
import { bestAscent } from './batch.ts';
import { hasScore, meanScoreProduct, type ScoredModel } from './information.ts';
import {
  type EmData,
  type EmFit,
  type EmModel,
  expected,
  fitOf,
  noFit,
  notConverged,
  type Run,
  weightedSum,
} from './model.ts';

export interface OnlineFit extends EmFit {
  /** Kish's count of the rows behind the estimate. */
  effectiveCount: number;
}

/** What some rows contribute. */
export interface Tally {
  sums: number[];
  /** The weighted sum of the parameters at which `sums` were taken. */
  takenAt: number[];
  weight: number;
  squaredWeight: number;
}

export function emptyTally(model: EmModel): Tally {
  return { sums: zeros(model.statistics), takenAt: zeros(model.names.length), weight: 0, squaredWeight: 0 };
}

/** Multiplies a tally's weights by `kept`, and adds a later one. */
export function addTally(tally: Tally, later: Tally, kept: number): void {
  const { sums, takenAt } = tally;
  for (let at = 0; at < sums.length; at++) sums[at] = kept * sums[at] + later.sums[at];
  for (let at = 0; at < takenAt.length; at++) takenAt[at] = kept * takenAt[at] + later.takenAt[at];
  tally.weight = kept * tally.weight + later.weight;
  tally.squaredWeight = kept * kept * tally.squaredWeight + later.squaredWeight;
}

/** The estimate from a stream's tally. Its `latest` rows show how much a row tells. */
export function readTally(model: EmModel, tally: Tally, latest: EmData, run: Run): OnlineFit {
  const count = effectiveCount(tally);
  const stepped = model.maximise(tally.sums, run);
  if (isFailure(stepped)) return { ...noFit(model, stepped), effectiveCount: count };
  const perRow = inverseInformation(model, stepped, latest, run);
  if (!perRow || !hasScore(model)) return onlineFit(model, stepped, null, count);
  const takenAt = scaled(tally.takenAt, 1 / tally.weight);
  const params = withRemainingSteps(model, { takenAt, stepped, perRow }, latest, run);
  return onlineFit(model, params, perRow, count);
}

/** Until a run has started, the estimate is the batch fit of the rows held. */
export function readUnstarted(model: EmModel, rows: EmData): OnlineFit {
  const squaredWeight = weightedSum(rows, (row) => rows.weights?.[row] ?? 1);
  const count = effectiveCount({ weight: weightedSum(rows), squaredWeight });
  const fit = bestAscent(model, rows, {});
  if (isFailure(fit)) return { ...noFit(model, fit), effectiveCount: count };
  const reading = onlineFit(model, fit.params, inverseInformation(model, fit.params, rows, fit.run), count);
  return fit.converged ? reading : { ...reading, note: notConverged(fit.iterations) };
}

/**
 * To first order, the tally's M-step is one batch EM step from the mean of the parameters at which it was taken. The
 * steps that batch EM would still take add up to (observed information)⁻¹ · (missing information) · that step.
 * Where much is missing, as when components overlap, they are most of the way.
 */
function withRemainingSteps(
  model: ScoredModel,
  { takenAt, stepped, perRow }: { takenAt: number[]; stepped: number[]; perRow: number[][] },
  latest: EmData,
  run: Run,
): number[] {
  const weight = weightedSum(latest);
  const [before, after] = [takenAt, stepped].map((params) =>
    model.score(takenAt, expected(model, params, latest, run).sums, run),
  );
  const params = plus(stepped, times(perRow, plus(after, before, -1)), 1 / weight);
  const possible = Number.isFinite(expected(model, params, latest, run).logLikelihood);
  return possible ? params : stepped;
}

function inverseInformation(model: EmModel, params: number[], rows: EmData, run: Run): number[][] | null {
  return hasScore(model) ? invert(meanScoreProduct(model, params, rows, run)) : null;
}

function onlineFit(model: EmModel, params: number[], perRow: number[][] | null, count: number): OnlineFit {
  const covariance = perRow && perRow.map((row) => scaled(row, 1 / count));
  return { ...fitOf(model, params, covariance), effectiveCount: count };
}
