import { checkBatch, type Estimator } from '@driftline/core';
import { zeros } from '@driftline/numerics';
import { type Bin, normalise, type Shape, SwitchingModel } from './switching-model.ts';

/** One number for each name that a component can have. */
export type ByComponent = [calm: number, stressed: number, jump: number];

/** What a `ScaleChain` makes of the values so far. */
export interface ChainReading {
  /** The regime in force. It changes when the other's filtered probability passes 0.8, or 0.6 if the regimes look normal. */
  state: 'calm' | 'stressed';
  /** That the latest value came from each component. */
  probabilities: ByComponent;
  /** The expected length of a spell in each regime, in steps. Null if the values look independent. */
  stays: [calm: number, stressed: number] | null;
  /** The standard deviations of the most probable model's components, narrowest first. */
  sds: number[];
  /** The values that were not zero. */
  count: number;
}

/** All the state of a `ScaleChain`, in about 2 KB of JSON. */
export interface ChainSnapshot {
  /** The sizes of the first values that were not zero, until there are enough to fix `unit`. */
  opening: number[];
  unit: number;
  /** Values that were not zero. */
  count: number;
  stressed: boolean;
  latest: ByComponent;
  scores: number[];
  models: number[][];
  bins: [key: number, ...Bin][];
}

/** Mixtures of one, two and three normals; then two lasting regimes, without and with jumps. */
const SHAPES: Shape[] = [
  { regimes: 1, shared: 0 },
  { regimes: 1, shared: 1 },
  { regimes: 1, shared: 2 },
  { regimes: 2, shared: 0 },
  { regimes: 2, shared: 1 },
];
/** Prior log odds against a model, for each of its parameters. */
const PENALTY = 1.5;
/**
 * The probability at which the state switches. Where two normal regimes describe the values, the filter can be taken
 * nearly at its word. Fat tails are a sign of a scale that wanders, which would have it switch to and fro.
 */
const SWITCH_AT = { normal: 0.6, otherwise: 0.8 };
const NORMAL_CHAIN = SHAPES.findIndex(({ regimes, shared }) => regimes > 1 && shared === 0);
/** The wider of two independent components is a jump if it is rarer than this. */
export const JUMP_WEIGHT = 0.05;
/** A square is learnt as at most this many times the widest variance, so that one wild value is soon forgotten. */
const WINSORISE_AT = 25;
const OPENING = 16;
const NORMAL_MEDIAN_SIZE = 0.6745;
/** After the first `EAGER` values, the mixtures take an EM step on one value in this many. */
const [REFIT_EVERY, EAGER] = [4, 64];
/** Bins lighter than this are dropped, and squares under this share of the narrowest variance share a bin. */
const [LIGHTEST_BIN, FINEST_BIN] = [0.01, 1 / 8];
/** Sizes are held within this factor of the unit, so that no product of squares overflows. */
const RANGE = 1e50;

/**
 * Regimes of scale in a stream of zero-mean values, by online EM in constant time and state, in any unit.
 *
 * It runs the models of `SHAPES` side by side, and averages them by their recent one-step predictive likelihood. So
 * independent values give a mixture, with no more components than they need, and clustered ones a hidden Markov chain.
 * The chains learn by Cappé's recursion. That is too slow where components overlap and order is no help, so the
 * mixtures take their EM steps over a histogram of the squares.
 *
 * A zero, such as an unchanged quote, is evidence for the calm regime as the smallest possible value would be, but it
 * teaches no component, so none can collapse on it. Nor does it age what is known.
 */
export class ScaleChain implements Estimator<[value: number], ChainReading | null, ChainSnapshot> {
  readonly #halfLife: number;
  readonly #kept: number;
  readonly #models: SwitchingModel[];
  /** Each model's predictive log-likelihood, with forgetting. */
  #scores = zeros(SHAPES.length);
  /** By ⌊log₂ square⌋. */
  #bins = new Map<number, Bin>();
  #opening: number[] = [];
  #unit = 0;
  #count = 0;
  #stressed = false;
  #latest: ByComponent = [1, 0, 0];
  /** From the last E-step: `#scores` with its value, and the models' probabilities. */
  #rescored = zeros(SHAPES.length);
  #odds = zeros(SHAPES.length);
  /** The E-step that `attribute` took, while it stands: the same value usually comes next. */
  #expected?: { square: number; shares: ByComponent };

  /** `halfLife` is in values that are not zero. `original` is for `copy`, which would otherwise build models only to replace them. */
  constructor({ halfLife = 500 }: { halfLife?: number } = {}, original?: ScaleChain) {
    if (!(halfLife >= OPENING)) throw new RangeError(`halfLife must be at least ${OPENING}, not ${halfLife}`);
    this.#halfLife = halfLife;
    this.#kept = 0.5 ** (1 / halfLife);
    this.#models = SHAPES.map((shape, at) => new SwitchingModel(shape, original && original.#models[at]));
  }

  /** As in `read`, without the cost of the rest. */
  get state(): ChainReading['state'] {
    return this.#stressed ? 'stressed' : 'calm';
  }

  update(value: number): void {
    if (!Number.isFinite(value)) throw new RangeError(`the value is ${value}`);
    if (value !== 0 && this.#count < OPENING) this.#reopen(Math.abs(value));
    else if (this.#count > 0) this.#step(value);
  }

  /** Values in order. They cannot be weighted. */
  updateBatch(columns: [Float64Array], weights?: Float64Array): void {
    if (weights) throw new RangeError('the values of a Markov chain cannot be weighted');
    checkBatch(columns);
    for (const value of columns[0]) this.update(value);
  }

  /** The probability that `value` came from each component, were it the next. It changes nothing. */
  attribute(value: number): ByComponent {
    if (this.#count === 0) return [1, 0, 0];
    const square = this.#squareOf(value);
    const shares = this.#expect(square);
    this.#expected = { square, shares };
    return [shares[0], shares[1], shares[2]];
  }

  /** Null until a value is not zero. */
  read(): ChainReading | null {
    if (this.#count === 0) return null;
    this.#expected = undefined;
    const odds = this.#weigh(this.#scores);
    const ranked = [...this.#models.keys()].sort((a, b) => odds[b] - odds[a]).map((at) => this.#models[at]);
    const { regimes, transitions, variances } =
      ranked.find((model) => model.regimes > 1 && this.#stressed) ?? ranked[0];
    return {
      state: this.state,
      probabilities: [...this.#latest],
      stays: regimes > 1 ? [1 / transitions[1], 1 / transitions[2]] : null,
      sds: variances.map((variance) => this.#unit * Math.sqrt(variance)),
      count: this.#count,
    };
  }

  /** A chain in the same state that shares nothing that changes. */
  copy(): ScaleChain {
    const copy = new ScaleChain({ halfLife: this.#halfLife }, this);
    copy.#scores = this.#scores.slice();
    copy.#rescored = this.#rescored.slice();
    copy.#odds = this.#odds.slice();
    this.#bins.forEach((bin, key) => copy.#bins.set(key, [bin[0], bin[1]]));
    copy.#opening = this.#opening;
    copy.#unit = this.#unit;
    copy.#count = this.#count;
    copy.#stressed = this.#stressed;
    copy.#latest = this.#latest;
    copy.#expected = this.#expected;
    return copy;
  }

  snapshot(): ChainSnapshot {
    return {
      opening: [...this.#opening],
      unit: this.#unit,
      count: this.#count,
      stressed: this.#stressed,
      latest: [...this.#latest],
      scores: [...this.#scores],
      models: this.#models.map((model) => model.snapshot()),
      bins: Array.from(this.#bins, ([key, bin]) => [key, bin[0], bin[1]]),
    };
  }

  restore({ opening, unit, count, stressed, latest, scores, models, bins }: ChainSnapshot): void {
    this.#expected = undefined;
    this.#opening = [...opening];
    this.#unit = unit;
    this.#count = count;
    this.#stressed = stressed;
    this.#latest = [...latest];
    this.#scores = [...scores];
    this.#models.forEach((model, at) => model.restore(models[at]));
    this.#bins = new Map(bins.map(([key, weight, squares]) => [key, [weight, squares]]));
  }

  /** One value is a poor guide to the scale, so each of the first few starts the run again from their median size. */
  #reopen(size: number): void {
    const sizes = [...this.#opening, size];
    this.#opening = sizes.length < OPENING ? sizes : [];
    this.#unit = sizes.toSorted((a, b) => a - b)[(sizes.length - 1) >> 1] / NORMAL_MEDIAN_SIZE;
    this.#count = 0;
    this.#stressed = false;
    this.#expected = undefined;
    this.#scores.fill(0);
    this.#bins = new Map([[0, [1, 1]]]); // the one value that `reset` gives each model
    for (const model of this.#models) model.reset();
    for (const each of sizes) this.#step(each);
  }

  #step(value: number): void {
    const square = this.#squareOf(value);
    this.#latest = this.#expected?.square === square ? this.#expected.shares : this.#expect(square);
    this.#expected = undefined;
    [this.#scores, this.#rescored] = [this.#rescored, this.#scores];
    let [stressed, narrowest, widest] = [0, Infinity, 0];
    for (let at = 0; at < SHAPES.length; at++) {
      const { regimes, posterior, variances } = this.#models[at];
      if (regimes > 1) stressed += this.#odds[at] * posterior[1];
      narrowest = Math.min(narrowest, variances[0]);
      widest = Math.max(widest, variances[variances.length - 1]);
    }
    const { normal, otherwise } = SWITCH_AT;
    const switchAt = otherwise + (normal - otherwise) * this.#odds[NORMAL_CHAIN];
    if (Math.max(stressed, 1 - stressed) > switchAt) this.#stressed = stressed > 0.5;

    // Early E-steps were taken at poor parameters, so at first the chains remember only the last quarter of the run.
    const kept = square === 0 ? 1 : Math.min(this.#kept, 1 - 4 / (++this.#count + EAGER));
    for (const model of this.#models) {
      const { regimes, variances } = model;
      if (regimes > 1) model.advance(Math.min(square, WINSORISE_AT * variances[variances.length - 1]), kept);
    }
    const learnt = Math.min(square, WINSORISE_AT * widest);
    if (square > 0) this.#refit(learnt, Math.floor(Math.log2(Math.max(learnt, FINEST_BIN * narrowest))));
  }

  #refit(square: number, key: number): void {
    const bin = this.#bins.get(key) ?? [0, 0];
    bin[0] += 1;
    bin[1] += square;
    this.#bins.set(key, bin);
    const stride = this.#count > EAGER ? REFIT_EVERY : 1;
    if (this.#count % stride !== 0) return;
    const kept = this.#kept ** stride;
    this.#bins.forEach((each, at) => {
      each[0] *= kept;
      each[1] *= kept;
      if (each[0] < LIGHTEST_BIN) this.#bins.delete(at);
    });
    for (const model of this.#models) if (model.regimes === 1) model.refit(this.#bins.values());
  }

  /** Every model's E-step, and their average attribution. */
  #expect(square: number): ByComponent {
    for (let at = 0; at < SHAPES.length; at++) {
      const density = this.#models[at].expect(square);
      this.#rescored[at] =
        square === 0 ? this.#scores[at] : this.#kept * this.#scores[at] + Math.log(density);
    }
    const odds = this.#weigh(this.#rescored);
    const shares: ByComponent = [0, 0, 0];
    for (let at = 0; at < SHAPES.length; at++) {
      const { regimes, weights, attribution, outlier } = this.#models[at];
      const isRare = regimes === 1 && weights.length === 2 && weights[1] < JUMP_WEIGHT;
      for (let c = 0; c < attribution.length; c++)
        shares[isRare && c > 0 ? 2 : c] += odds[at] * attribution[c];
      shares[2] += odds[at] * outlier;
    }
    return shares;
  }

  /** The models' probabilities, given their scores. */
  #weigh(scores: number[]): number[] {
    const odds = this.#odds;
    let best = -Infinity;
    for (let at = 0; at < odds.length; at++) {
      const { regimes, shared } = SHAPES[at];
      odds[at] = scores[at] - PENALTY * (regimes * regimes + 2 * shared);
      best = Math.max(best, odds[at]);
    }
    for (let at = 0; at < odds.length; at++) odds[at] = Math.exp(odds[at] - best);
    normalise(odds, 0, odds.length);
    return odds;
  }

  #squareOf(value: number): number {
    return value === 0 ? 0 : Math.min(Math.max(Math.abs(value) / this.#unit, 1 / RANGE), RANGE) ** 2;
  }
}
