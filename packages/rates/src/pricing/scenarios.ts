import { Z95 } from '@driftline/core';
import type { Estimate, Figure } from '@driftline/schema';
import type { Ar1Reading } from '../dynamics/ar1.ts';
import { regressionOf } from '../dynamics/regression.ts';
import { type ModelName, models } from '../models/catalogue.ts';
import type { Params } from '../models/model.ts';
import type { Context } from '../section.ts';
import { interpolate, type ShortRate } from './short-rate.ts';

const LEAST_MOVES = 20;

/** The dynamics to price, and others that the window cannot rule out. */
export interface Scenarios {
  /** The latest level. */
  rate: number;
  basis: NonNullable<Estimate['yields']>['basis'];
  central: ShortRate;
  /** The central vol under other drifts, and the central drift under other vols. */
  otherDrifts: ShortRate[];
  otherVols: ShortRate[];
}

type Curve = ShortRate['vol'];

/** The scenarios that the estimate so far supports, or the reason why there are none. */
export function scenariosOf(context: Context): Scenarios | string {
  const { estimate, settings } = context;
  const { level } = estimate;
  const vol = estimate.volWithClosures ?? estimate.vol;
  const moves = context.shared(regressionOf);
  if (!moves || moves.effectiveCount < LEAST_MOVES) return `it needs at least ${LEAST_MOVES} moves`;
  if (!level?.sd || !vol?.value || !estimate.vol?.value) return 'the rate shows no vol';

  // Under a linear drift the long-run variance is E σ²/2β, whatever the shape of σ.
  const stationary = { alpha: level.mean, beta: (vol.value / level.sd) ** 2 / 2 };
  const name = settings.priceOn ?? (settings.drift ? 'curves' : 'stationary');
  const closures = vol.value / estimate.vol.value;
  const dynamics =
    name === 'stationary' || name === 'curves'
      ? onCurves(context, name, stationary, estimate.vol)
      : onModel(context, name, estimate.vol);
  if (typeof dynamics === 'string') return dynamics;

  const [central, ...otherVols] = dynamics.vols.map((curve): ShortRate => ({
    drift: dynamics.drift,
    vol: (rate) => closures * curve(rate),
  }));
  if (!(central.vol(level.last) >= 0 && Number.isFinite(central.drift(level.last) + central.vol(level.last))))
    return `the ${name} model is not defined at the latest level`;
  return {
    rate: level.last,
    basis: { dynamics: name, ...(name === 'stationary' && stationary), riskPrice: settings.riskPrice },
    central,
    otherDrifts: plausibleDrifts(context, moves, vol.value).map((drift) => ({ ...central, drift })),
    otherVols,
  };
}

/** A drift, with the central vol and then the two ends of its band. */
type Candidates = { drift: Curve; vols: Curve[] } | string;

function onCurves(
  { estimate: { curve } }: Context,
  name: 'stationary' | 'curves',
  { alpha, beta }: { alpha: number; beta: number },
  whole: Figure,
): Candidates {
  const along = (field: 'drift' | 'vol' | 'volLow' | 'volHigh'): Curve | null =>
    curve ? interpolate(curve.rate, curve[field]) : null;
  const [vol, low, high] = widened(along('vol') ?? (() => whole.value), whole);
  const vols = [vol, along('volLow') ?? low, along('volHigh') ?? high];
  const reverting: Curve = (rate) => beta * (alpha - rate);
  if (name === 'stationary') return { drift: reverting, vols };

  const drift = along('drift');
  if (!curve || !drift) return 'there is no drift curve';
  // An end of the curve may point outwards by chance. Continued, that would carry the rate far beyond the data.
  const known = curve.rate.filter((_, point) => curve.drift[point] !== null);
  const [first, last] = [known[0], known[known.length - 1]];
  const joined: Curve = (rate) => {
    const beyond = Math.max(first - rate, rate - last);
    // The handover takes a tenth of the curve's range, since a jump in the drift slows the solver's convergence.
    const share = beyond > 0 ? Math.min((10 * beyond) / (last - first), 1) : 0;
    return (1 - share) * drift(rate) + share * reverting(rate);
  };
  return { drift: joined, vols };
}

function onModel({ estimate, settings }: Context, name: ModelName, whole: Figure): Candidates {
  const model = models[name];
  const shift = model.positive ? (settings.shift ?? 0) : 0;
  const params: Params = {};
  for (const param of Object.keys(model.defaults)) {
    const figure = estimate.models?.[name]?.params[param];
    if (!figure) return `the ${name} model has no ${estimate.models?.[name] ? param : 'fit'}`;
    // A level is published without the shift that the model was fitted under.
    params[param] = figure.value + (param === model.levelParam ? shift : 0);
  }
  const vol: Curve = (rate) => (model.positive && rate + shift < 0 ? NaN : model.vol(rate + shift, params));
  return { drift: (rate) => model.drift(rate + shift, params), vols: widened(vol, whole) };
}

/** A vol curve, then the same scaled to each end of the whole window's interval. */
function widened(vol: Curve, { value, low, high }: Figure): Curve[] {
  return [value, low ?? 0, high ?? value].map((end) => (rate) => (vol(rate) * end) / value);
}

/**
 * The lines m − β(r − mean) at the corners of two 95% intervals: that of the mean drift m, and the bias-corrected
 * one of β. A β below zero is left out: nobody prices on a rate that explodes.
 */
function plausibleDrifts({ stepsPerYear, estimate }: Context, moves: Ar1Reading, vol: number): Curve[] {
  const meanDrift = moves.meanMove * stepsPerYear;
  const margin = Z95 * vol * Math.sqrt(stepsPerYear / moves.effectiveCount);
  const speeds = [estimate.drift?.beta?.low ?? 0, estimate.drift?.beta?.high ?? stepsPerYear];
  return speeds.flatMap((beta) =>
    [-margin, margin].map(
      (error): Curve =>
        (rate) =>
          meanDrift + error - Math.max(beta, 0) * (rate - moves.meanLevel),
    ),
  );
}
