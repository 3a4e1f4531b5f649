import { zeros } from '@driftline/numerics';

/** The form of a model. Its components, narrowest first, are one for each regime and then the shared ones. */
export interface Shape {
  /** The states of the Markov chain. With one, values are independent. */
  regimes: number;
  /** Wider components, from which any regime draws single values. */
  shared: number;
}

/** Values of about one size: their weight, and the weighted sum of their squares. */
export type Bin = [weight: number, squares: number];

/** The prior chance of an outlier, which is Cauchy. It outweighs a normal beyond five standard deviations. */
const OUTLIER_CHANCE = 1e-4;
/** Dirichlet priors, as counts: of a regime's transitions, and of its draws from its own and from a shared component. */
const PRIOR = { stay: 50, leave: 0.5, own: 2, shared: 0.15 };
/** A component's variance over that of the one before: the least allowed, and the prior's, which counts for 0.3 values. */
const RATIO = { regime: { least: 2, prior: 5 }, shared: { least: 4, prior: 9 }, count: 0.3 };
/** A narrowest component that is left with no values falls back on the variance of all of them. */
const POOLED_COUNT = 1e-6;
const ROOT_TWO_PI = Math.sqrt(2 * Math.PI);

/**
 * A hidden Markov chain whose regimes each emit a mixture of zero-mean normals, with the E- and M-steps of its online EM
 * (Cappé, 2011). The parameters are a function of `filtered` and `statistics`, so those are all its state. Values should
 * be of the order of 1 at first. No step allocates.
 */
export class SwitchingModel {
  readonly regimes: number;
  readonly variances: number[];
  /** By regime, then component. */
  readonly weights: number[];
  /** By regime left, then regime entered. */
  readonly transitions: number[];
  /** From the last E-step: the probability of each regime, of each component, and of an outlier. */
  readonly posterior: number[];
  readonly attribution: number[];
  outlier = 0;

  #filtered: number[];
  /**
   * For each regime that the chain may now be in, the expected sums over the whole past: each component's squares, then
   * counts laid out as `weights`, then counts laid out as `transitions`.
   */
  #statistics: number[];
  #next: number[];
  readonly #totals: number[];
  readonly #predicted: number[];
  /** Each component's probability given the regime, laid out as `weights`. An outlier counts for the widest. */
  readonly #given: number[];

  /** Given an `original` of the same shape, it is a copy of that, down to its last E-step. */
  constructor({ regimes, shared }: Shape, original?: SwitchingModel) {
    const size = regimes + shared;
    const sums = size + regimes * size + regimes * regimes;
    this.regimes = regimes;
    this.variances = original?.variances.slice() ?? zeros(size);
    this.attribution = original?.attribution.slice() ?? zeros(size);
    this.weights = original?.weights.slice() ?? zeros(regimes * size);
    this.transitions = original?.transitions.slice() ?? zeros(regimes * regimes);
    this.posterior = original?.posterior.slice() ?? zeros(regimes);
    this.#given = original ? original.#given.slice() : zeros(regimes * size);
    this.#filtered = original ? original.#filtered.slice() : zeros(regimes);
    this.#predicted = original ? original.#predicted.slice() : zeros(regimes);
    this.#totals = original ? original.#totals.slice() : zeros(sums);
    this.#statistics = original ? original.#statistics.slice() : zeros(regimes * sums);
    this.#next = this.#statistics.slice();
    if (original) this.outlier = original.outlier;
    else this.reset();
  }

  /** Starts in the first regime, as if it had given one value of 1. */
  reset(): void {
    this.#filtered.fill(0)[0] = 1;
    this.#statistics.fill(0);
    this.#statistics[0] = this.#statistics[this.variances.length] = 1;
    this.#maximise();
  }

  /** The E-step for the next value, given its square. It returns the value's density, and learns nothing. */
  expect(square: number): number {
    const { regimes, variances, weights, transitions, posterior, attribution } = this;
    const size = variances.length;
    const given = this.#given;
    for (let c = 0; c < size; c++) {
      const normal = Math.exp(-square / (2 * variances[c])) / (ROOT_TWO_PI * Math.sqrt(variances[c]));
      for (let j = 0; j < regimes; j++) given[j * size + c] = weights[j * size + c] * normal;
      attribution[c] = 0;
    }
    let density = 0;
    let outlier = 0;
    for (let j = 0; j < regimes; j++) {
      let predicted = 0;
      for (let i = 0; i < regimes; i++) predicted += this.#filtered[i] * transitions[i * regimes + j];
      const cauchy = (OUTLIER_CHANCE * Math.sqrt(variances[j])) / (Math.PI * (variances[j] + square));
      let emitted = cauchy;
      for (let c = 0; c < size; c++) {
        emitted += given[j * size + c];
        attribution[c] += predicted * given[j * size + c];
      }
      given[j * size + size - 1] += cauchy;
      for (let c = 0; c < size; c++) given[j * size + c] /= emitted;
      this.#predicted[j] = predicted;
      posterior[j] = predicted * emitted;
      density += posterior[j];
      outlier += predicted * cauchy;
    }
    for (let j = 0; j < regimes; j++) posterior[j] /= density;
    for (let c = 0; c < size; c++) attribution[c] /= density;
    this.outlier = outlier / density;
    return density;
  }

  /**
   * Adds the last E-step to the statistics, of which a share `kept` stays, and takes an M-step. Each regime's sums come
   * from those of the regimes that may have led to it, so a new value also revises what was made of earlier ones.
   * A `square` of zero counts as a step in a regime, and tells nothing of the components.
   */
  advance(square: number, kept: number): void {
    const { regimes, transitions } = this;
    const [before, after] = [this.#statistics, this.#next];
    const size = this.variances.length;
    const length = this.#totals.length;
    for (let at = 0; at < after.length; at++) after[at] = 0;
    for (let j = 0; j < regimes; j++) {
      for (let i = 0; i < regimes; i++) {
        const cameFrom = (this.#filtered[i] * transitions[i * regimes + j]) / this.#predicted[j];
        for (let at = 0; at < length; at++)
          after[j * length + at] += kept * cameFrom * before[i * length + at];
        after[j * length + size + regimes * size + i * regimes + j] += cameFrom;
      }
      if (square > 0) this.#add(after, j, 1, square);
    }
    this.#statistics = after;
    this.#next = before;
    for (let j = 0; j < regimes; j++) this.#filtered[j] = this.posterior[j];
    this.#maximise();
  }

  /** One EM step over binned values, in place of the statistics so far. It suits one regime, where order does not matter. */
  refit(bins: Iterable<Bin>): void {
    this.#statistics.fill(0);
    for (const bin of bins) {
      this.expect(bin[1] / bin[0]);
      this.#add(this.#statistics, 0, bin[0], bin[1]);
    }
    this.#maximise();
  }

  snapshot(): number[] {
    return this.#filtered.concat(this.#statistics);
  }

  restore(snapshot: number[]): void {
    this.#filtered = snapshot.slice(0, this.regimes);
    this.#statistics = snapshot.slice(this.regimes);
    this.#maximise();
  }

  #add(statistics: number[], regime: number, weight: number, squares: number): void {
    const size = this.variances.length;
    const start = regime * this.#totals.length;
    for (let c = 0; c < size; c++) {
      const share = this.#given[regime * size + c];
      statistics[start + c] += share * squares;
      statistics[start + size + regime * size + c] += share * weight;
    }
  }

  #maximise(): void {
    const { regimes, variances, weights, transitions } = this;
    const size = variances.length;
    const totals = this.#totals;
    for (let at = 0; at < totals.length; at++) {
      let total = 0;
      for (let j = 0; j < regimes; j++) total += this.#filtered[j] * this.#statistics[j * totals.length + at];
      totals[at] = total;
    }

    const pooled = sumOver(totals, 0, size) / sumOver(totals, size, regimes * size);
    for (let c = 0; c < size; c++) {
      let count = 0;
      for (let j = 0; j < regimes; j++) count += totals[size + j * size + c];
      if (c === 0) {
        variances[c] = (totals[c] + POOLED_COUNT * pooled) / (count + POOLED_COUNT);
      } else {
        const { least, prior } = c < regimes ? RATIO.regime : RATIO.shared;
        const fitted = (totals[c] + RATIO.count * prior * variances[c - 1]) / (count + RATIO.count);
        variances[c] = Math.max(fitted, least * variances[c - 1]);
      }
    }

    for (let j = 0; j < regimes; j++) {
      for (let c = 0; c < size; c++) {
        const prior = c === j ? PRIOR.own : c < regimes ? 0 : PRIOR.shared;
        weights[j * size + c] = prior && prior + totals[size + j * size + c];
      }
      for (let k = 0; k < regimes; k++) {
        const prior = k === j ? PRIOR.stay : PRIOR.leave;
        transitions[j * regimes + k] = prior + totals[size + regimes * size + j * regimes + k];
      }
      normalise(weights, j * size, size);
      normalise(transitions, j * regimes, regimes);
    }
  }
}

function sumOver(values: number[], start: number, count: number): number {
  let sum = 0;
  for (let at = start; at < start + count; at++) sum += values[at];
  return sum;
}

/** Scales `count` values from `start` on so that they add to 1. */
export function normalise(values: number[], start: number, count: number): void {
  const sum = sumOver(values, start, count);
  for (let at = start; at < start + count; at++) values[at] /= sum;
}
