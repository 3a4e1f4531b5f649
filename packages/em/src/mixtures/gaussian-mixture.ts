import type { MergeableEstimator } from '@driftline/core';
import { checkCount, FLAT, notConverged } from '../engine/model.ts';
import { COLLAPSED, eStep } from './em-steps.ts';
import { LogBins, type LogBinsSnapshot, type Points } from './log-bins.ts';
import { bestOfStarts, type FittedComponent, localMaximum, MOST_ITERATIONS, withErrors } from './newton.ts';
import { mixtureStarts, TOO_FEW_VALUES } from './starts.ts';

export interface MixtureOptions {
  /** Default 2. */
  components?: number;
  /** What components are sorted by, lowest first. Default `mean`; use `sd` where they differ in scale. */
  order?: 'mean' | 'sd';
}

/** A fitted normal mixture, or a note on why there is none. */
export interface MixtureFit {
  /** Null if there is no answer; `note` then says why. */
  components: FittedComponent[] | null;
  logLikelihood: number | null;
  converged: boolean;
  note: string | null;
}

/** Starts are compared on this many bins, so that only the last few steps see all of them. */
const SEARCH_BINS = 32;

/**
 * A mixture of normal components on a stream. Rows go into at most `bins` bins (default 256), and a read is the
 * maximum of their likelihood, from a cold start: it does not depend on the order of the rows. O(1) a row and a read.
 */
export class GaussianMixture implements MergeableEstimator<[value: number], MixtureFit, LogBinsSnapshot> {
  readonly #bins: LogBins;
  readonly #options: MixtureOptions;

  constructor({ bins = 256, ...options }: MixtureOptions & { bins?: number } = {}) {
    checkCount('components', options.components ?? 2);
    checkCount('bins', bins, SEARCH_BINS);
    this.#bins = new LogBins({ most: bins });
    this.#options = options;
  }

  update(value: number): void {
    this.#bins.update(value);
  }

  updateBatch(columns: [Float64Array], weights?: Float64Array): void {
    this.#bins.updateBatch(columns, weights);
  }

  merge(later: GaussianMixture): void {
    this.#bins.merge(later.#bins);
  }

  decay(factor: number): void {
    this.#bins.decay(factor);
  }

  read(): MixtureFit {
    const points = this.#bins.read();
    let fit = fitMixture(points, this.#options, this.#bins.coarsened(SEARCH_BINS).read());
    // A narrow component can look like a single value among few bins.
    if (!fit.components) fit = fitMixture(points, this.#options);
    const blurred = fit.components?.some(
      ({ mean, sd }) => Math.abs(mean) * this.#bins.relativeWidth > 2 * sd,
    );
    return blurred
      ? { ...fit, note: 'A component is narrower than its bins: raise `bins`, or centre the values.' }
      : fit;
  }

  snapshot(): LogBinsSnapshot {
    return this.#bins.snapshot();
  }

  restore(snapshot: LogBinsSnapshot): void {
    this.#bins.restore(snapshot);
  }
}

/** The maximum-likelihood mixture of weighted points. Starts are compared on `summary`, which may be coarser. */
export function fitMixture(
  points: Points,
  { components: count = 2, order = 'mean' }: MixtureOptions = {},
  summary = points,
): MixtureFit {
  const none = { components: null, logLikelihood: null, converged: false };
  if (points.values.length < 2 * count) return { ...none, note: TOO_FEW_VALUES.message };
  const rough = bestOfStarts(summary, mixtureStarts(summary, count), 3);
  const maximum = rough && localMaximum(points, eStep(points, rough.components, 3));
  if (!maximum) return { ...none, note: COLLAPSED.message };
  const { at, converged } = maximum;
  const components = withErrors(at).sort((a, b) => a[order] - b[order]);
  const flat = components[0].sdSe === null ? FLAT : null;
  const note = converged ? flat : notConverged(MOST_ITERATIONS);
  return { components, logLikelihood: at.logLikelihood, converged, note };
}
