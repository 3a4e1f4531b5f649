import { isFailure } from '@driftline/core';
import { dot, type Grid, sumOf, type Vector } from '@driftline/numerics';
import type { Filter, Section } from '../../section.ts';
import { CovarianceFilter } from './covariance-filter.ts';
import { basket as declaration } from './declaration.ts';

const filter: Filter<CovarianceFilter> = {
  name: 'covariance',
  create: ({ step, intraday, basket }) =>
    new CovarianceFilter({ step, intraday, tenors: basket?.tenors ?? [] }),
  copy: (state) => state.copy(),
  update: (state, { time, run, members = [] }) => state.update({ time, run, rates: members }),
};

/** `basket`: how a basket's members move together. */
export const basketSection: Section<typeof declaration> = {
  declaration,
  active: ({ settings }) => settings.basket !== undefined,
  filters: () => [filter],
  shapedBy: ({ basket }) => ({ basket }),
  read(context) {
    const { basket, stepsPerYearNow: stepsPerYear } = context;
    if (!basket) return {};
    const state = context.state(filter);
    const forecast = state.read({ stepsPerYear });
    if (isFailure(forecast)) {
      context.note(forecast.reason, 'basket', forecast.message);
      return { basket: null };
    }
    const { members, vol, correlation, factors } = forecast;
    const omitted = basket.members.filter((_, at) => !members.includes(at));
    if (omitted.length > 0)
      context.note('omitted-members', 'basket', `Too new, long silent or constant: ${omitted.join(', ')}.`);
    const hullWhite = state.hullWhite({ stepsPerYear });
    if (isFailure(hullWhite)) context.note(hullWhite.reason, 'basket.hullWhite', hullWhite.message);
    const weights = members.map((at) => basket.weights[at]);
    return {
      basket: {
        members: members.map((at) => basket.members[at]),
        weights,
        tenors: members.map((at) => basket.tenors[at]),
        vol,
        correlation,
        factors,
        contributions: contributionsOf(weights, vol, correlation),
        hullWhite: isFailure(hullWhite) ? null : hullWhite,
        omitted,
      },
    };
  },
};

/** Euler's allocation of the variance: wᵢ·(Σw)ᵢ / w′Σw. All are 0 if all weights are. */
function contributionsOf(weights: Vector, vol: Vector, correlation: Grid): number[] {
  const exposures = weights.map((weight, at) => weight * vol[at]);
  const parts = exposures.map((exposure, at) => exposure * dot(correlation[at], exposures));
  const variance = sumOf(parts);
  return parts.map((part) => (variance > 0 ? part / variance : 0));
}
