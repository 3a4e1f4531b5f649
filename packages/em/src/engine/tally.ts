import { dot, invert, zeros } from '@driftline/numerics';
import { bestAscent } from './batch.ts';
import { hasScore, meanScoreProduct, type ScoredModel } from './information.ts';
import {
  type EmFit,
  type EmModel,
  fitOf,
  noFit,
  notConverged,
  type Run,
  type Sample,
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
export function readTally(model: EmModel, tally: Tally, latest: Sample, run: Run): OnlineFit {
  const effectiveCount = tally.weight ** 2 / tally.squaredWeight;
  const stepped = model.maximise(tally.sums, run);
  if (typeof stepped === 'string') return { ...noFit(model, stepped), effectiveCount };
  const perRow = inverseInformation(model, stepped, latest, run);
  if (!perRow || !hasScore(model)) return onlineFit(model, stepped, null, effectiveCount);
  const takenAt = tally.takenAt.map((sum) => sum / tally.weight);
  const params = withRemainingSteps(model, { takenAt, stepped, perRow }, latest, run);
  return onlineFit(model, params, perRow, effectiveCount);
}

/** Until a run has started, the estimate is the batch fit of the rows held. */
export function readUnstarted(model: EmModel, rows: Sample): OnlineFit {
  const squaredWeight = weightedSum(rows, (row) => rows.weights?.[row] ?? 1);
  const effectiveCount = weightedSum(rows, () => 1) ** 2 / (squaredWeight || 1);
  const fit = bestAscent(model, rows, {});
  if (typeof fit === 'string') return { ...noFit(model, fit), effectiveCount };
  const reading = onlineFit(
    model,
    fit.params,
    inverseInformation(model, fit.params, rows, fit.run),
    effectiveCount,
  );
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
  latest: Sample,
  run: Run,
): number[] {
  const weight = weightedSum(latest, () => 1);
  const [before, after] = [takenAt, stepped].map((params) => {
    const sums = zeros(model.statistics);
    model.expect(params, latest, sums, run);
    return model.score(takenAt, sums, run);
  });
  const pull = after.map((score, index) => (score - before[index]) / weight);
  const params = stepped.map((value, index) => value + dot(perRow[index], pull));
  const possible = Number.isFinite(model.expect(params, latest, zeros(model.statistics), run));
  return possible ? params : stepped;
}

function inverseInformation(model: EmModel, params: number[], rows: Sample, run: Run): number[][] | null {
  return hasScore(model) ? invert(meanScoreProduct(model, params, rows, run)) : null;
}

function onlineFit(
  model: EmModel,
  params: number[],
  perRow: number[][] | null,
  effectiveCount: number,
): OnlineFit {
  const covariance = perRow && perRow.map((row) => row.map((entry) => entry / effectiveCount));
  return { ...fitOf(model, params, covariance), effectiveCount };
}
