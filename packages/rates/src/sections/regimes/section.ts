import type { ChainReading } from '@driftline/em';
import { sumOf } from '@driftline/numerics';
import { formatTime } from '@driftline/schema';
import { regressionOf } from '../../features/move-line.ts';
import { noiseShare, noteNoise } from '../../features/noise-share.ts';
import { trueMove } from '../../features/true-move.ts';
import type { Path } from '../../path.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf, Section } from '../../section.ts';
import { attributedMoves } from './attributed-moves.ts';
import { chainFilter } from './chain-filter.ts';
import { type Component, componentsOf } from './components.ts';
import { regimes as declaration, regimeNames } from './declaration.ts';
import { samplingVariances } from './standard-errors.ts';

type Regimes = NonNullable<Estimate['regimes']>;

const LEAST_MOVES = 2;
const COMMON_WEIGHT = 0.25;

/**
 * The regime in force, from a Markov chain of scales, and the window's moves as that chain attributed each when it came.
 * Components differ in scale alone: free means would settle on single ticks, such as +1 bp and −1 bp.
 */
export const regimesSection: Section<typeof declaration> = {
  declaration,
  needs: () => [noiseShare, regressionOf],
  statistics: () => [attributedMoves],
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
  // Under a half-life a unit of weight stands for more than one move.
  const movesPerWeight = moves.effectiveCount / moves.weight;
  const components = componentsOf(sums, reading.state, changed * movesPerWeight);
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
  const variances = samplingVariances(sums, components);
  const errorOf = (variance: number): number | null =>
    variances ? Math.sqrt(variance / movesPerWeight) : null;
  return {
    state: reading.state,
    since: formatTime(since),
    components: components.map(({ name, members, mass, variance }, at) => {
      const weight = mass / changed;
      const vol = Math.sqrt(variance * stepsPerYear);
      const lasting = reading.stays?.[regimeNames.indexOf(name)];
      // Where moves come singly, a spell ends at the first that is another component's. No move at all is calm.
      const stepShare = (1 - unchangedShare) * weight + (name === 'calm' ? unchangedShare : 0);
      const clustering = lasting ? (spellFactor(reading) * weight * (1 - weight)) / changed : 0;
      return {
        name,
        weight,
        weightSe: errorOf((variances?.[at].weight ?? 0) + clustering),
        mean: (sums.moves(members) / mass) * stepsPerYear,
        vol,
        volSe: errorOf((variances?.[at].logVol ?? 0) * vol ** 2),
        probability: sumOf(members.map((member) => reading.probabilities[member])),
        stay: stepShare < 1 - 1e-9 ? (lasting ?? 1 / (1 - stepShare)) : null,
      };
    }),
    unchangedShare,
    latestMove: latestMoveOf(context.recent),
  };
}

/** What spells add to the variance of a regime's share, as a multiple of the binomial one: 2ρ/(1 − ρ). */
function spellFactor({ stays }: ChainReading): number {
  return stays ? Math.max(2 / (1 / stays[0] + 1 / stays[1]) - 2, 0) : 0;
}

/** Bounce is in the common moves. Noise that is far more than those could hold is spikes, which are a regime. */
function isSpikes(components: Component[], noise: number): boolean {
  const squares = (some: Component[]): number => sumOf(some.map(({ mass, variance }) => mass * variance));
  const least = COMMON_WEIGHT * sumOf(components.map(({ mass }) => mass));
  const rare = components.findLastIndex(({ mass }) => mass >= least) + 1;
  return noise * squares(components) > 2 * squares(components.slice(0, rare));
}

/** The latest move that spans no gap. */
function latestMoveOf({ rate, run }: Path): number | null {
  const end = run.findLastIndex((steps) => steps > 0);
  return end > 0 ? trueMove(rate[end - 1], rate[end]) : null;
}
