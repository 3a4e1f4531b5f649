import { fitHotDeck, fitMeanScore } from '@driftline/em';
import { type Estimate, quote } from '@driftline/schema';
import { plainFigure } from '../models/figures.ts';
import type { Context, Section } from '../section.ts';
import { historyOf, KEEPS } from './history.ts';
import { trueMove } from './true-move.ts';

type Covariates = NonNullable<Estimate['covariates']>;

const OUTCOMES = {
  move: { family: 'linear', of: (move: number): number => move },
  size: { family: 'linear', of: Math.abs },
  rise: { family: 'logistic', of: (move: number): number => Number(move > 0) },
  change: { family: 'logistic', of: (move: number): number => Number(move !== 0) },
} as const;

const FEWEST_COMPLETE = 20;
/** Under exponential forgetting, a move lighter than this cannot stand in for a recent one. */
const LEAST_WEIGHT = 1e-4;

/**
 * Each move regressed on the covariates of the observation that ends it. Moves that lack a covariate are made up for
 * by complete ones like them, so whether it is missing may depend on the move.
 */
export const covariatesSection: Section = {
  active: ({ settings }) => settings.with.includes('covariates'),
  statistics: () => [],
  keeps: KEEPS,
  read: (context) => ({ covariates: readCovariates(context) }),
};

function readCovariates(context: Context): Covariates | null {
  const decline = (code: string, message: string): null => {
    context.note(code, 'covariates', message);
    return null;
  };
  const { rate, run, weight, covariates } = historyOf(context, 'covariates');
  const ends = [...rate.keys()].filter(
    (end) => end > 0 && run[end] > 0 && (weight?.[end] ?? 1) >= LEAST_WEIGHT,
  );
  const given = Object.entries(covariates).map(([name, all]) => ({
    name,
    values: ends.map((end) => all[end]),
  }));
  if (given.length === 0)
    return decline('no-covariates', 'The ticks carry no covariates: name one with --covariate.');
  const used = given.filter(({ name, values }) => {
    const first = values.find((value) => !Number.isNaN(value));
    if (values.some((value) => !Number.isNaN(value) && value !== first)) return true;
    const reason = first === undefined ? 'is never present' : 'never varies';
    return decline('unused-covariate', `The covariate ${quote(name)} ${reason}, so it is left out.`);
  });
  if (used.length === 0) return null;
  const complete = ends.filter((_, row) => used.every(({ values }) => !Number.isNaN(values[row]))).length;
  if (complete < FEWEST_COMPLETE) {
    return decline(
      'few-moves',
      `The fit needs ${FEWEST_COMPLETE} moves with every covariate; there are ${complete}.`,
    );
  }

  // Single precision makes equal quoted moves equal numbers, so that they share a stratum in any unit.
  const moves = ends.map((end) => Math.fround(trueMove(rate[end - 1], rate[end])));
  if (moves.every((move) => move === 0)) return decline('constant-rate', 'The rate has no moves to explain.');
  const { outcome, impute } = context.settings;
  const { family, of } = OUTCOMES[outcome];
  const data = {
    outcome: moves.map(of),
    covariates: used.map(({ values }) => values),
    auxiliary: outcome === 'move' ? [] : [moves],
    weights: weight && ends.map((end) => weight[end]),
  };
  const fit = (impute === 'hot-deck' ? fitHotDeck : fitMeanScore)(data, { family });
  if (!fit.coefficients) return decline('no-fit', fit.note ?? '');
  if (fit.biased) context.note('e-step-bias', 'covariates', fit.note ?? '');
  const [intercept, ...slopes] = fit.coefficients;
  return {
    outcome,
    method: impute,
    moves: ends.length,
    missingShare: 1 - complete / ends.length,
    intercept: plainFigure(intercept.value, intercept.se),
    effects: slopes.map((slope, index) => ({
      name: used[index].name,
      slope: plainFigure(slope.value, slope.se),
      completeCases: slope.completeCases,
      bias: slope.bias,
    })),
  };
}
