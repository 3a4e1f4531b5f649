import { fitHotDeck, fitMeanScore } from '@driftline/em';
import { normalInterval } from '@driftline/numerics';
import { names, option, quote } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf, Section } from '../../section.ts';
import { KEEPS, NEGLIGIBLE_WEIGHT, noteCut } from '../../features/history.ts';
import { trueMove } from '../../features/true-move.ts';
import { covariates as declaration, methodSchema, outcomeSchema } from './declaration.ts';

type Covariates = NonNullable<Estimate['covariates']>;

const options = {
  covariate: option(names.optional(), {
    value: 'NAME',
    help: "a tick covariate or file column, for --with covariates; the first ticks' own if not given",
    repeatable: true,
  }),
  outcome: option(outcomeSchema.default('move'), {
    value: outcomeSchema.options.join('|'),
    help: 'what covariates explain: the move, its size, or the odds of a rise or of any change',
  }),
  impute: option(methodSchema.default('mean-score'), {
    value: methodSchema.options.join('|'),
    help: 'how missing covariates are made up for',
  }),
};

const OUTCOMES = {
  move: { family: 'linear', of: (move: number): number => move },
  size: { family: 'linear', of: Math.abs },
  rise: { family: 'logistic', of: (move: number): number => Number(move > 0) },
  change: { family: 'logistic', of: (move: number): number => Number(move !== 0) },
} as const;

const FEWEST_COMPLETE = 20;

/**
 * Each move regressed on the covariates of the observation that ends it. Moves that lack a covariate are made up for
 * by complete ones like them, so whether it is missing may depend on the move.
 */
export const covariatesSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  onRequest: 'covariates',
  keeps: KEEPS,
  read: (context) => ({ covariates: readCovariates(context) }),
};

/**
 * The row from which a covariate was recorded. Values before it are not missing at random: there were none. That shows
 * as a first gap of `FEWEST_COMPLETE` rows or more, and longer than any later one. A covariate that never varies has 0.
 */
function startOf(values: Float64Array): number {
  const first = values.findIndex((value) => !Number.isNaN(value));
  let [gap, longest, varies] = [0, FEWEST_COMPLETE - 1, false];
  for (const value of values.subarray(Math.max(first, 0))) {
    gap = Number.isNaN(value) ? gap + 1 : 0;
    longest = Math.max(longest, gap);
    varies ||= gap === 0 && value !== values[first];
  }
  return varies && first > longest ? first : 0;
}

function readCovariates(context: ContextOf<typeof declaration>): Covariates | null {
  const decline = (code: Parameters<typeof context.note>[0], message: string): null => {
    context.note(code, 'covariates', message);
    return null;
  };
  const { rate, run, weight, covariates } = context.recent;
  const first = Math.max(0, ...Object.values(covariates).map(startOf));
  noteCut(context, 'covariates', { count: rate.length - first, weight: weight?.[first] });
  const ends = [...rate.keys()].filter(
    (end) => end >= Math.max(first, 1) && run[end] > 0 && (weight?.[end] ?? 1) >= NEGLIGIBLE_WEIGHT,
  );
  const given = Object.entries(covariates).map(([name, all]) => ({
    name,
    values: ends.map((end) => all[end]),
  }));
  if (given.length === 0)
    return decline('no-covariates', 'The ticks carry no covariates: name one with --covariate.');
  const used = given.filter(({ name, values }) => {
    const seen = values.find((value) => !Number.isNaN(value));
    if (values.some((value) => !Number.isNaN(value) && value !== seen)) return true;
    const reason = seen === undefined ? 'is never present' : 'never varies';
    context.note(
      'unused-covariate',
      'covariates',
      `The covariate ${quote(name)} ${reason}, so it is left out.`,
    );
    return false;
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
    intercept: normalInterval(intercept.value, intercept.se),
    effects: slopes.map((slope, index) => ({
      name: used[index].name,
      slope: normalInterval(slope.value, slope.se),
      completeCases: slope.completeCases,
      bias: slope.bias,
    })),
  };
}
