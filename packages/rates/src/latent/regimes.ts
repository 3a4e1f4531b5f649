import { fitScaleMixture, LogBins, type Points, responsibilities } from '@driftline/em';
import type { Estimate } from '@driftline/schema';
import type { Path } from '../path.ts';
import type { Context, Section, Statistic } from '../section.ts';
import { drownedInNoise } from './noise.ts';
import { isRoundingError, trueMove } from './true-move.ts';

type Regimes = NonNullable<Estimate['regimes']>;

const LEAST_MOVES = 2;
/** The wider of two components is called a jump if it is rarer than this. */
const JUMP_WEIGHT = 0.05;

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
export const regimesSection: Section = {
  statistics: () => [moveBins],
  read: (context) => ({ regimes: readRegimes(context) }),
};

function readRegimes(context: Context): Regimes | null {
  if (drownedInNoise(context, 'regimes')) return null;
  const bins = context.sums(moveBins);
  const { changes, unchanged } = withoutZero(bins.magnitudes().read());
  const count = changes.weights.reduce((sum, weight) => sum + weight, 0);
  const fit = count > LEAST_MOVES - 1e-6 ? fitScaleMixture(changes) : null;
  if (!fit) {
    context.note('few-moves', 'regimes', `Regimes need at least ${LEAST_MOVES} changes of the rate.`);
    return null;
  }
  if (!fit.converged) context.note('not-converged', 'regimes', 'The fit of the regimes did not settle.');

  const { components } = fit;
  const { stepsPerYear } = context;
  const totals = components.map(() => 0);
  const signed = bins.read();
  signed.values.forEach((move, point) => {
    responsibilities(components, move).forEach(
      (share, j) => (totals[j] += signed.weights[point] * share * move),
    );
  });
  const latestMove = latestMoveOf(context.recent);
  const probabilities = latestMove === null ? null : responsibilities(components, latestMove);
  return {
    components: components.map(({ weight, weightSe, sd, sdSe }, j) => ({
      name:
        j === 0 ? 'calm' : j === 2 || (components.length === 2 && weight < JUMP_WEIGHT) ? 'jump' : 'stressed',
      weight,
      weightSe,
      mean: (totals[j] / (weight * count)) * stepsPerYear,
      vol: sd * Math.sqrt(stepsPerYear),
      volSe: sdSe && sdSe * Math.sqrt(stepsPerYear),
      probability: probabilities?.[j] ?? weight,
    })),
    unchangedShare: unchanged / (unchanged + count),
    latestMove,
  };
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
