import { MINUTE } from '@driftline/core';
import { type Feature, feature } from '../section.ts';
import { horizonsOf } from './horizons.ts';
import { regressionOf } from './move-line.ts';
import { moveSize, type MoveSize } from './squared-moves.ts';

/** Bounce and rounding in intraday quotes. Variances are in the rate's unit squared, and are not annualised. */
export interface QuoteNoise {
  /** k: the noise in two quotes this many steps apart is taken to be unrelated. A power of two, up to 64. */
  steps: number;
  /** The variance of a quote around the true rate. A move of k steps or more holds twice this. */
  variance: number;
  /** The true rate's variance over one step; zero or more. */
  stepVariance: number;
  /** The share of the mean squared one-step move that is noise, in (0, 1]. */
  share: number;
  /** The covariance of levels k steps apart: their variance less noise. Null if chance could explain it. */
  lastingVariance: number | null;
}

/** The variance of one step, estimated from the moves over k and 2k steps. */
export interface Candidate {
  steps: number;
  /** May be negative. */
  stepVariance: number;
  /** The mean squared move over k steps. */
  meanSquare: number;
  /** Standard errors by which moves are undone within 2k steps, in Lo and MacKinlay's test. One spike gives 1. */
  reversal: number;
  /** The standard error of `stepVariance`, were its true value `truth`. */
  error: (truth: number) => number;
}

/** What undoes itself more slowly than this is the rate's own movement, not noise in its quotes. */
const SLOWEST_NOISE = 90 * MINUTE;
/** The fewest moves per step of k. */
const MOVES_PER_LAG = 12;
/** Standard errors by which a longer horizon must lower the variance: to show noise, then to lengthen k. */
const [TO_DETECT, TO_LENGTHEN] = [3, 2.5];
/** In a long window everything is significant; a fall of less than this share does not count. */
const NEGLIGIBLE = 0.02;

/** The window's quote noise; null on daily data and where none shows. */
export const quoteNoise: Feature<QuoteNoise | null> = feature(
  { needs: () => [chosenCandidate] },
  (context): QuoteNoise | null => {
    if (!context.intraday) return null;
    const chosen = context.shared(chosenCandidate);
    const size = context.shared(moveSize);
    const regression = context.shared(regressionOf);
    if (!chosen || !size || !regression) return null;
    const stepVariance = Math.max(chosen.stepVariance, 0);
    const lasting = regression.levelVariance - chosen.meanSquare / 2;
    // Among unrelated levels this covariance has a standard error of their variance over √n, plus end effects.
    const chance = regression.levelVariance * (TO_DETECT / Math.sqrt(size.count) + chosen.steps / size.count);
    return {
      steps: chosen.steps,
      variance: Math.max(chosen.meanSquare - chosen.steps * stepVariance, size.meanSquare - stepVariance) / 2,
      stepVariance,
      share: 1 - stepVariance / size.meanSquare,
      lastingVariance: lasting > chance ? lasting : null,
    };
  },
);

/** The estimate at the k that the data choose, or null when plain one-step moves will do. */
export const chosenCandidate: Feature<Candidate | null> = feature(
  { needs: () => [noiseCandidates] },
  (context): Candidate | null => {
    const candidates = context.shared(noiseCandidates);
    const size = context.shared(moveSize);
    const regression = context.shared(regressionOf);
    if (!size || !regression) return null;
    const { meanSquare, count } = size;
    const evidence = candidates.find(
      ({ reversal, stepVariance }) => reversal > TO_DETECT && stepVariance < (1 - NEGLIGIBLE) * meanSquare,
    );
    if (!evidence) return null;

    // Lepski's rule: lengthen k while a longer one gives a clearly lower variance, or is simply more precise.
    const isSettled = (candidate: Candidate, index: number): boolean => {
      const truth = Math.max(candidate.stepVariance, 0);
      const own = samplingVariance(size, candidate.steps, truth);
      return candidates.slice(index + 1).every((longer) => {
        const other = samplingVariance(size, longer.steps, truth);
        const shared = (2 * truth ** 2 * taperEnergy(candidate.steps)) / count;
        const chance = Math.max(TO_LENGTHEN * Math.sqrt(own + other - 2 * shared), NEGLIGIBLE * truth);
        // Reversion lowers it too, by 1.5·βΔ for each step of k, and βΔ is the step's variance over twice the level's.
        const reverted = (0.75 * (longer.steps - candidate.steps) * truth ** 2) / regression.levelVariance;
        return other > own && candidate.stepVariance - longer.stepVariance <= chance + reverted;
      });
    };
    // Bias too small to show at the shortest such k can still rival its standard error, so go one further.
    const chosen = candidates[Math.min(candidates.findIndex(isSettled) + 1, candidates.length - 1)];
    return chosen.stepVariance < meanSquare ? chosen : evidence;
  },
);

/**
 * With V(k) the mean squared move over k steps, noise adds the same to V(k) and V(2k), so (V(2k) − V(k))/k is free
 * of it. That is computed as a tapered sum of autocovariances, so that moves beside a gap count in full.
 * Shortest k first; none on daily data.
 */
export const noiseCandidates = feature(
  { needs: () => [moveSize], statistics: (setup) => (setup.intraday ? horizonsOf(setup) : []) },
  (context): Candidate[] => {
    const size = context.shared(moveSize);
    if (!context.intraday || !size || size.openingShare > 0.5) return [];
    const { weight, meanSquare, count, openingShare } = size;
    const longest = Math.min(count / MOVES_PER_LAG, Math.max(SLOWEST_NOISE / context.step, 1));
    const candidates: Candidate[] = [];
    let single = { weight, squares: weight * meanSquare, products: 0 };
    for (const horizon of horizonsOf(context)) {
      const steps = horizon.steps / 2;
      const double = context.sums(horizon).totals;
      if (steps > longest || double.weight < weight / 4) break;
      // A move that opens a run has no earlier one to cancel its noise; the others make up for it.
      const cancelled = (2 * (double.products - single.products)) / (steps * weight * (1 - openingShare));
      const kurtosis = (double.fourths / double.squares) * (double.weight / double.squares);
      const tails = kurtosis > 3 && kurtosis < Infinity ? kurtosis / 3 : 1;
      candidates.push({
        steps,
        stepVariance: meanSquare + cancelled,
        meanSquare: single.squares / single.weight,
        reversal: -double.products / Math.sqrt((double.squaredProducts * weight) / count),
        error: (truth) => Math.sqrt(tails * samplingVariance(size, steps, truth)),
      });
      single = double;
    }
    return candidates;
  },
);

/** The sum of the squared weights that the estimate at k = `steps` puts on the autocovariances of moves. */
function taperEnergy(steps: number): number {
  return (8 * steps + 1 / steps) / 3;
}

/** The estimate's variance for Gaussian steps of variance `truth`, with the rest of each move white noise. */
function samplingVariance(
  { meanSquare, count, openingShare }: MoveSize,
  steps: number,
  truth: number,
): number {
  const noise = Math.max(meanSquare - truth, 0) / 2;
  const within = truth ** 2 * taperEnergy(steps) + (4 * truth * noise) / steps + ((2 * noise) / steps) ** 2;
  const atEnds = 2 * noise ** 2 * Math.max(openingShare, 1 / count);
  return (2 * (within + atEnds)) / count;
}
