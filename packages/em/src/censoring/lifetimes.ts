import { failure } from '@driftline/core';
import { type EmModel, weightedSum } from '../engine/model.ts';

const ALL_CENSORED = failure('all-censored', 'Every time is censored.');

/** Rows are (time, event), where event is 1 if the life ended at that time and 0 if it went on past it. */
const lifetimeRows: Pick<EmModel, 'fields' | 'refuse'> = {
  fields: ['time', 'event'],
  refuse([times, events], row) {
    if (times[row] <= 0) return 'time must be above zero';
    return events[row] === 0 || events[row] === 1 ? undefined : 'event must be 0 or 1';
  },
};

/** Exponential lifetimes, censored on the right. Parameter: the mean. Statistics: the count and Σ E[life]. */
export function censoredExponentialModel(): EmModel {
  return {
    ...lifetimeRows,
    names: ['mean'],
    statistics: 2,
    starts(sample) {
      const [exposure, ended] = sample.columns.map((column) => weightedSum(sample, (row) => column[row]));
      return ended > 0 ? [[exposure / ended]] : ALL_CENSORED;
    },
    expect([mean], sample, sums) {
      const [exposure, ended] = sample.columns.map((column) => weightedSum(sample, (row) => column[row]));
      const count = weightedSum(sample);
      sums[0] += count;
      // Having no memory, a censored life is expected to last one more mean.
      sums[1] += exposure + (count - ended) * mean;
      return -ended * Math.log(mean) - exposure / mean;
    },
    maximise: ([count, total]) => [total / count],
    score: ([mean], [count, total]) => [(total / mean - count) / mean],
  };
}

/**
 * Weibull lifetimes, censored on the right: S(t) = exp(−(t/scale)^shape). Parameters: shape and scale.
 *
 * The shape has no sufficient statistic. In θ = (shape, shape · ln(scale/starting scale)) the log-likelihood is
 * concave, and the statistics are its expansion about the current θ: the information H and Hθ + score.
 */
export function censoredWeibullModel(): EmModel {
  return {
    ...lifetimeRows,
    names: ['shape', 'scale'],
    statistics: 5,
    starts(sample) {
      const [times, events] = sample.columns;
      const ended = weightedSum(sample, (row) => events[row]);
      if (ended === 0) return ALL_CENSORED;
      const longest = times.reduce((most, time) => Math.max(most, time));
      if (weightedSum(sample, (row) => events[row] * (longest - times[row])) === 0) {
        return failure('unbounded', 'Every event is at the latest time, so the shape is unbounded.');
      }
      // Newton's steps approach the shape safely from below.
      const spread = Math.sqrt(
        weightedSum(sample, (row) => events[row] * Math.log(times[row] / longest) ** 2) / ended,
      );
      const shape = Math.min(1 / spread, 1e3) / 2;
      const exposure = weightedSum(sample, (row) => (times[row] / longest) ** shape);
      return [[shape, longest * (exposure / ended) ** (1 / shape)]];
    },
    expect([shape, scale], { columns: [times, events], weights }, sums, { anchor }) {
      if (!(shape > 0 && scale > 0)) return NaN;
      const offset = shape * Math.log(scale / anchor[1]);
      let logLikelihood = 0;
      for (let row = 0; row < times.length; row++) {
        const u = Math.log(times[row] / anchor[1]);
        const logHazard = shape * u - offset;
        const weight = weights ? weights[row] : 1;
        const [ended, hazard] = [weight * events[row], weight * Math.exp(logHazard)];
        sums[0] += ended / shape ** 2 + hazard * u * u;
        sums[1] -= hazard * u;
        sums[2] += hazard;
        sums[3] += ended * (2 / shape + u) + hazard * u * (logHazard - 1);
        sums[4] -= ended + hazard * (logHazard - 1);
        logLikelihood += ended * (Math.log(shape / times[row]) + logHazard) - hazard;
      }
      return logLikelihood;
    },
    maximise([h11, h12, h22, b1, b2], { anchor }) {
      const shape = Math.max((h22 * b1 - h12 * b2) / (h11 * h22 - h12 * h12), anchor[0] / 10);
      return [shape, anchor[1] * Math.exp((b2 - h12 * shape) / h22 / shape)];
    },
    score([shape, scale], [h11, h12, h22, b1, b2], { anchor }) {
      const logRatio = Math.log(scale / anchor[1]);
      const byShape = b1 - shape * (h11 + h12 * logRatio);
      const byOffset = b2 - shape * (h12 + h22 * logRatio);
      return [byShape + byOffset * logRatio, (byOffset * shape) / scale];
    },
  };
}
