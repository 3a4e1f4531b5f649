import { addOuter, diagonal, zeros } from '@driftline/numerics';
import { type EmData, type EmModel, expected, type Run, weightedSum } from './model.ts';

export type ScoredModel = EmModel & Required<Pick<EmModel, 'score'>>;

export function hasScore(model: EmModel): model is ScoredModel {
  return model.score !== undefined;
}

/** Fisher's identity: the observed score is the complete one at the expected statistics. */
function observedScore(model: ScoredModel, params: number[], sample: EmData, run: Run): number[] {
  return model.score(params, expected(model, params, sample, run).sums, run);
}

/** Minus the slope of the observed score, by central differences. Two E-steps a parameter. */
export function observedInformation(
  model: ScoredModel,
  params: number[],
  sample: EmData,
  run: Run,
): number[][] {
  const { sums } = expected(model, params, sample, run);
  const score = model.score(params, sums, run);
  const slopes = params.map((value, index) => {
    // A step of about a thousandth of a standard error, whatever the parameter's unit, found without E-steps.
    const bend = (step: number): number =>
      Math.abs(step * (model.score(params.with(index, value + step), sums, run)[index] - score[index]));
    let step = Math.max(1e-13 * Math.abs(value), 1e-100);
    while (bend(step) < 1e-7 && step < 1e100) step *= 4;
    const [low, high] = [value - step, value + step];
    const [below, above] = [low, high].map((at) => observedScore(model, params.with(index, at), sample, run));
    return below.map((slope, other) => (slope - above[other]) / (high - low));
  });
  return slopes.map((row, i) => row.map((slope, j) => (slope + slopes[j][i]) / 2));
}

/** The information in one row, as the weighted mean of the outer products of the rows' observed scores. */
export function meanScoreProduct(model: ScoredModel, params: number[], sample: EmData, run: Run): number[][] {
  const { columns, weights } = sample;
  const total = weightedSum(sample);
  const products = diagonal(zeros(params.length));
  for (let row = 0; row < columns[0].length; row++) {
    const single = { columns: columns.map((column) => column.subarray(row, row + 1)) };
    const score = observedScore(model, params, single, { ...run, block: row });
    addOuter(products, score, (weights ? weights[row] : 1) / total);
  }
  return products;
}
