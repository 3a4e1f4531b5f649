import {
  attributedMeans,
  type Component,
  fitScaleMixture,
  LogBins,
  type Points,
  responsibilities,
} from '@driftline/em';
import { sumOf } from '@driftline/numerics';
import type { Estimate } from '../../record/estimate.ts';
import type { Path } from '../../path.ts';
import type { ContextOf, Section, Statistic } from '../../section.ts';
import { noiseShare, noteNoise } from '../../features/noise-share.ts';
import { isRoundingError, trueMove } from '../../features/true-move.ts';
import { regimes as declaration } from './declaration.ts';

type Regimes = NonNullable<Estimate['regimes']>;

const LEAST_MOVES = 2;
/** The wider of two components is called a jump if it is rarer than this. */
const JUMP_WEIGHT = 0.05;
const COMMON_WEIGHT = 0.25;

const moveBins: Statistic<LogBins> = {
  name: 'moveBins',
  create: () => new LogBins(),
  fold(bins, { moves: { columns, weights } }) {
    const [levels, moves] = columns;
    let cleaned = moves;
    for (let row = 0; row < moves.length; row++) {
      if (moves[row] === 0 || !isRoundingError(moves[row], levels[row])) continue;
      if (cleaned === moves) cleaned = moves.slice();
      cleaned[row] = 0;
    }
    bins.updateBatch([cleaned], weights);
  },
};

/**
 * The window's moves as unchanged quotes plus up to three normal components that differ in scale. Components
 * with free means would settle on single ticks, such as +1 bp and −1 bp, and not on regimes.
 */
export const regimesSection: Section<typeof declaration> = {
  declaration,
  needs: () => [noiseShare],
  statistics: () => [moveBins],
  read: (context) => ({ regimes: readRegimes(context) }),
};

function readRegimes(context: ContextOf<typeof declaration>): Regimes | null {
  const bins = context.sums(moveBins);
  const { changes, unchanged } = withoutZero(bins.magnitudes().read());
  const count = sumOf(changes.weights);
  const fit = count > LEAST_MOVES - 1e-6 ? fitScaleMixture(changes) : null;
  if (!fit) {
    context.note('few-moves', 'regimes', `Regimes need at least ${LEAST_MOVES} changes of the rate.`);
    return null;
  }
  const noise = context.shared(noiseShare);
  if (noise > 0 && !isSpikes(fit.components, noise)) {
    noteNoise(context, 'regimes');
    return null;
  }
  if (noise > 0)
    context.note(
      'spikes',
      'regimes',
      'Large moves often undo themselves at once. Regimes count them in full; vol does not.',
    );
  if (!fit.converged) context.note('not-converged', 'regimes', 'The fit of the regimes did not settle.');

  const { components } = fit;
  const { stepsPerYear } = context;
  const means = attributedMeans(withoutZero(bins.read()).changes, components);
  const latestMove = latestMoveOf(context.recent);
  const probabilities = latestMove === null ? null : responsibilities(components, latestMove);
  return {
    components: components.map(({ weight, weightSe, sd, sdSe }, j) => ({
      name: nameOf(components, j, count / (unchanged + count)),
      weight,
      weightSe,
      mean: means[j] * stepsPerYear,
      vol: sd * Math.sqrt(stepsPerYear),
      volSe: sdSe && sdSe * Math.sqrt(stepsPerYear),
      probability: probabilities?.[j] ?? weight,
    })),
    unchangedShare: unchanged / (unchanged + count),
    latestMove,
  };
}

/** Bounce is in the common moves. Noise that is far more than those could hold is spikes, which are a regime. */
function isSpikes(components: Component[], noise: number): boolean {
  const variance = (some: Component[]): number =>
    some.reduce((sum, { weight, sd }) => sum + weight * sd * sd, 0);
  const rare = components.findLastIndex(({ weight }) => weight >= COMMON_WEIGHT) + 1;
  return noise * variance(components) > 2 * variance(components.slice(0, rare));
}

function nameOf(
  components: Component[],
  index: number,
  changedShare: number,
): Regimes['components'][number]['name'] {
  // A policy rate's calm is no move at all.
  if (components.length === 1 && changedShare < JUMP_WEIGHT) return 'jump';
  if (index === 0) return 'calm';
  if (index < components.length - 1) return 'stressed';
  return index === 2 || components[index].weight < JUMP_WEIGHT ? 'jump' : 'stressed';
}

function withoutZero({ values, weights }: Points): { changes: Points; unchanged: number } {
  const at = values.indexOf(0);
  if (at < 0) return { changes: { values, weights }, unchanged: 0 };
  return {
    changes: { values: values.toSpliced(at, 1), weights: weights.toSpliced(at, 1) },
    unchanged: weights[at],
  };
}

/** The latest move that spans no gap. */
function latestMoveOf({ rate, run }: Path): number | null {
  const end = run.findLastIndex((steps) => steps > 0);
  return end > 0 ? trueMove(rate[end - 1], rate[end]) : null;
}
