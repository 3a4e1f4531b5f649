import { failure, isFailure, normalCdf } from '@driftline/core';
import { dot, solve, zeros } from '@driftline/numerics';
import erfcx from '@stdlib/math-base-special-erfcx';
import { type EmData, type EmModel, expected, weightedSum } from '../engine/model.ts';
import { LOG_ROOT_TWO_PI } from '../mixtures/em-steps.ts';

/** E[Z | Z > z] for a standard normal Z: the inverse Mills ratio. Accurate far into both tails. */
export function meanBeyond(z: number): number {
  return Math.sqrt(2 / Math.PI) / erfcx(z * Math.SQRT1_2);
}

function logTail(z: number): number {
  return z > 0 ? Math.log(erfcx(z * Math.SQRT1_2) / 2) - (z * z) / 2 : Math.log(normalCdf(-z));
}

/**
 * Normal regression with censoring (Tobit). Parameters: the intercept, a slope for each of `regressors`, and sigma.
 * Rows: (value, side, …regressors), where side is 0 if the value is exact, −1 if the truth is at most the value,
 * and 1 if it is at least that. Statistics: Σxxᵀ, Σx·e and Σe², with e the residual at the starting parameters.
 */
export function censoredNormalModel(regressors: string[] = []): EmModel {
  const size = regressors.length + 1;
  const [crossAt, squareAt] = [size * size, size * size + size];
  const gramOf = (sums: number[]): number[][] =>
    zeros(size).map((_, i) => sums.slice(i * size, (i + 1) * size));

  const model: EmModel = {
    names: ['intercept', ...regressors, 'sigma'],
    fields: ['value', 'side', ...regressors],
    statistics: squareAt + 1,
    refuse: ([, sides], row) => ([-1, 0, 1].includes(sides[row]) ? undefined : 'side must be -1, 0 or 1'),

    /** Least squares, as if censored values were exact. */
    starts(sample) {
      const [values, sides, ...rest] = sample.columns;
      const exact = weightedSum(sample, (row) => (sides[row] === 0 ? 1 : 0));
      if (exact === 0) return failure('all-censored', 'Every value is censored.');
      const anchor = [values[0], ...zeros(size - 1), 1];
      const uncensored: EmData = { ...sample, columns: [values, new Float64Array(values.length), ...rest] };
      const run = { anchor, block: 0 };
      const start = model.maximise(expected(model, anchor, uncensored, run).sums, run);
      return isFailure(start) ? start : [start];
    },

    expect(params, { columns, weights }, sums, { anchor }) {
      const [values, sides] = columns;
      const sigma = params[size];
      const logScale = Math.log(sigma) + LOG_ROOT_TWO_PI;
      if (!(sigma > 0)) return NaN;
      const x = zeros(size).fill(1);
      let logLikelihood = 0;
      for (let row = 0; row < values.length; row++) {
        for (let i = 1; i < size; i++) x[i] = columns[i + 1][row];
        const weight = weights ? weights[row] : 1;
        const side = sides[row];
        const z = (values[row] - dot(x, params)) / sigma;
        let residual = values[row] - dot(x, anchor);
        let variance = 0;
        if (side === 0) {
          logLikelihood -= weight * ((z * z) / 2 + logScale);
        } else {
          const beyond = meanBeyond(side * z);
          residual += sigma * (side * beyond - z);
          variance = sigma * sigma * Math.max(1 - beyond * (beyond - side * z), 0);
          logLikelihood += weight * logTail(side * z);
        }
        for (let i = 0; i < size; i++) {
          for (let j = 0; j < size; j++) sums[i * size + j] += weight * (x[i] * x[j]);
          sums[crossAt + i] += weight * x[i] * residual;
        }
        sums[squareAt] += weight * (residual * residual + variance);
      }
      return logLikelihood;
    },

    maximise(sums, { anchor }) {
      const cross = sums.slice(crossAt, squareAt);
      const shifts = solve(gramOf(sums), cross);
      if (!shifts) return failure('singular', 'A regressor is constant, or a mix of the others.');
      const unexplained = sums[squareAt] - dot(shifts, cross);
      if (!(unexplained > 1e-12 * sums[squareAt]))
        return failure('collapsed', 'The exact values have no scatter about the fit.');
      return [...shifts.map((shift, i) => anchor[i] + shift), Math.sqrt(unexplained / sums[0])];
    },

    score(params, sums, { anchor }) {
      const sigma = params[size];
      const shifts = zeros(size).map((_, i) => params[i] - anchor[i]);
      const cross = sums.slice(crossAt, squareAt);
      const left = gramOf(sums).map((row, i) => cross[i] - dot(row, shifts));
      const squares = sums[squareAt] - dot(shifts, cross) - dot(shifts, left);
      return [...left.map((sum) => sum / sigma ** 2), (squares / sigma ** 2 - sums[0]) / sigma];
    },
  };
  return model;
}
