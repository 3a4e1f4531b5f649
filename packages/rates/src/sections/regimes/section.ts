import { sumOf } from '@driftline/numerics';
import { formatTime } from '@driftline/schema';
import { regressionOf } from '../../features/move-line.ts';
import { noiseShare, noteNoise } from '../../features/noise-share.ts';
import { trueMove } from '../../features/true-move.ts';
import type { Path } from '../../path.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf, Section } from '../../section.ts';
import { attributedMixture } from './attributed-mixture.ts';
import { attributedMoves } from './attributed-moves.ts';
import { chainFilter } from './chain-filter.ts';
import { isTooWideForCalm } from './components.ts';
import { regimes as declaration, regimeNames } from './declaration.ts';
import { fittedMixture, moveBins } from './fitted-mixture.ts';
import type { StepRegime } from './step-regime.ts';

type Regimes = NonNullable<Estimate['regimes']>;

const LEAST_MOVES = 2;
const COMMON_WEIGHT = 0.25;

/**
 * The regime in force, from a Markov chain of scales, and the window's moves as that chain attributed each when it came,
 * or, while it finds them independent, as their maximum-likelihood mixture.
 * Components differ in scale alone: free means would settle on single ticks, such as +1 bp and −1 bp.
 */
export const regimesSection: Section<typeof declaration> = {
  declaration,
  needs: () => [noiseShare, regressionOf],
  statistics: () => [attributedMoves, moveBins],
  filters: () => [chainFilter],
  read: (context) => ({ regimes: readRegimes(context) }),
};

function readRegimes(context: ContextOf<typeof declaration>): Regimes | null {
  const sums = context.sums(attributedMoves);
  const { chain, since } = context.state(chainFilter);
  const reading = chain.read();
  const moves = context.shared(regressionOf);
  const changed = sums.mass();
  if (!reading || !moves || changed < LEAST_MOVES - 1e-6) {
    context.note('few-moves', 'regimes', `Regimes need at least ${LEAST_MOVES} changes of the rate.`);
    return null;
  }
  const latestMove = latestMoveOf(context.recent);
  let components = attributedMixture(sums, reading, moves.effectiveCount / moves.weight);
  // Early moves were shared out before the chain had learnt much. Where order tells nothing, that can be done again.
  const isOneNormal = components.length === 1 && reading.sds.length === 1;
  if (!reading.stays && !isOneNormal) {
    const fitted = fittedMixture(context.sums(moveBins), latestMove);
    if (fitted && !isTooWideForCalm(fitted[0].sd ** 2, sums)) components = fitted;
  }
  const noise = context.shared(noiseShare);
  if (noise > 0 && !isSpikes(components, noise)) {
    noteNoise(context, 'regimes');
    return null;
  }
  if (noise > 0)
    context.note(
      'spikes',
      'regimes',
      'Large moves often undo themselves at once. Regimes count them in full; vol does not.',
    );

  const { stepsPerYear } = context;
  const unchangedShare = sums.unchanged / (sums.unchanged + changed);
  return {
    state: reading.state,
    since: formatTime(since),
    components: components.map(({ name, weight, weightSe, mean, sd, sdSe, probability }) => {
      const lasting = reading.stays?.[regimeNames.indexOf(name)];
      // Where moves come singly, a spell ends at the first that is another component's. No move at all is calm.
      const stepShare = (1 - unchangedShare) * weight + (name === 'calm' ? unchangedShare : 0);
      return {
        name,
        weight,
        weightSe,
        mean: mean * stepsPerYear,
        vol: sd * Math.sqrt(stepsPerYear),
        volSe: sdSe && sdSe * Math.sqrt(stepsPerYear),
        probability,
        stay: stepShare < 1 - 1e-9 ? (lasting ?? 1 / (1 - stepShare)) : null,
      };
    }),
    unchangedShare,
    latestMove,
  };
}

/** Bounce is in the common moves. Noise that is far more than those could hold is spikes, which are a regime. */
function isSpikes(components: StepRegime[], noise: number): boolean {
  const variance = (some: StepRegime[]): number => sumOf(some.map(({ weight, sd }) => weight * sd * sd));
  const rare = components.findLastIndex(({ weight }) => weight >= COMMON_WEIGHT) + 1;
  return noise * variance(components) > 2 * variance(components.slice(0, rare));
}

/** The latest move that spans no gap. */
function latestMoveOf({ rate, run }: Path): number | null {
  const end = run.findLastIndex((steps) => steps > 0);
  return end > 0 ? trueMove(rate[end - 1], rate[end]) : null;
}
