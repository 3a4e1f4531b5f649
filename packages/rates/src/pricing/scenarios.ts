import { type Failure, failure, isFailure, Z95 } from '@driftline/core';
import { type Figure, type Unit, UsageError } from '@driftline/schema';
import type { Estimate } from '../record/estimate.ts';
import type { Ar1Reading } from '../features/ar1.ts';
import { regressionOf } from '../features/move-line.ts';
import { wrongUnit } from '../features/unit-check.ts';
import { type ModelName, models } from '../models/catalogue.ts';
import { type Params, shiftOf } from '../models/model.ts';
import { type Context, type Inputs, feature } from '../section.ts';
import { interpolate, type ShortRate } from './short-rate.ts';
import { curveSection } from '../sections/curve/section.ts';
import { driftSection } from '../sections/drift/section.ts';
import { levelSection } from '../sections/level/section.ts';
import { modelsSection } from '../sections/models/section.ts';
import { volSection } from '../sections/vol/section.ts';
import type { RateSettings } from '../settings.ts';
import type { pricingNotes } from '../record/pricing-basis.ts';
import { lowerBoundOf } from './lower-bound.ts';
import { slowLevelOf } from './slow-level.ts';

const LEAST_MOVES = 20;

/** Dynamics, and the level that they start from. */
export type Scenario = ShortRate & { rate: number };

/** The dynamics to price, and others that the window cannot rule out. */
export interface Scenarios {
  basis: NonNullable<Estimate['yields']>['basis'];
  central: Scenario;
  /** The least rate at which a bond is discounted. A model is priced as it is, with none. */
  lowerBound: number;
  /** The central vol under other drifts or from another start, and the central drift under other vols. */
  otherDrifts: Scenario[];
  otherVols: Scenario[];
  /** Without reversion, if the window shows some. It has done so for this many `years`. */
  withoutReversion: Scenario[];
  years: number;
  /** Dynamics with the vol that also gives the fast part's variance, `horizon` years on. */
  withFast: (dynamics: Scenario, horizon: number) => Scenario;
}

export type NotPriced = Failure<'not-priced'>;
type Curve = ShortRate['vol'];

export function dynamicsOf({ priceOn, drift }: RateSettings): NonNullable<RateSettings['priceOn']> {
  return priceOn ?? (drift ? 'curves' : 'stationary');
}

function isModel(name: ReturnType<typeof dynamicsOf>): name is ModelName {
  return name !== 'stationary' && name !== 'curves';
}

/** Prices the scenarios, and notes on `field` what the figures are, or why there are none. */
export function priced<Figures>(
  context: Context<keyof typeof pricingNotes>,
  field: string,
  price: (scenarios: Scenarios) => Figures | NotPriced,
): Figures | null {
  const scenarios = context.shared(wrongUnit) ? notPriced('--unit is wrong') : context.shared(scenariosOf);
  const figures = isFailure(scenarios) ? scenarios : price(scenarios);
  if (isFailure(figures)) {
    context.note('not-priced', field, figures.message);
    return null;
  }
  context.note(
    'short-rate',
    field,
    'These are model figures that treat the symbol as the short rate, not market quotes.',
  );
  return figures;
}

export function notPriced(cause: string): NotPriced {
  return failure('not-priced', `Nothing is priced: ${cause}.`);
}

/** Throws a UsageError if the settings lack what prices need. `wanted` is the section's name for `--with`. */
export function checkPricing(settings: RateSettings, wanted: string): void {
  if (!settings.unit)
    throw new UsageError(`--with ${wanted} needs --unit percent, decimal or bp: units are never guessed`);
  const name = dynamicsOf(settings);
  if (isModel(name) && !settings.models.includes(name))
    throw new UsageError(`--price-on ${name} needs that model among --models`);
}

const inputs: Inputs = {
  needs: (settings) => [
    levelSection,
    driftSection,
    volSection,
    isModel(dynamicsOf(settings)) ? modelsSection : curveSection,
  ],
  shapedBy: (settings) => ({ priceOn: dynamicsOf(settings), riskPrice: settings.riskPrice }),
};

/** The scenarios that the estimate so far supports, or why there are none. */
export const scenariosOf = feature(inputs, (context): Scenarios | NotPriced => {
  const { estimate, settings } = context;
  const { level } = estimate;
  const vol = estimate.volWithClosures ?? estimate.vol;
  const moves = context.shared(regressionOf);
  if (!moves || moves.effectiveCount < LEAST_MOVES)
    return notPriced(`it needs at least ${LEAST_MOVES} moves`);
  if (!level?.sd || !vol?.value || !estimate.vol?.value) return notPriced('the rate shows no vol');

  const name = dynamicsOf(settings);
  const slow = slowLevelOf(context, level, vol);
  // Models and curves describe the whole rate, fast part and all.
  const own = name === 'stationary' ? slow : { rate: level.last, vol, withFast: (): number => 1 };
  const dynamics = isModel(name)
    ? onModel(context, name, estimate.vol)
    : onCurves(context, name, slow, estimate.vol);
  if (isFailure(dynamics)) return dynamics;

  const { rate } = own;
  const scale = own.vol.value / estimate.vol.value;
  const [central, ...otherVols] = dynamics.vols.map((vol) =>
    withVolTimes({ rate, drift: dynamics.drift, vol }, scale),
  );
  if (!(central.vol(rate) >= 0 && Number.isFinite(central.drift(rate) + central.vol(rate))))
    return notPriced(`the ${name} model is not defined at the latest level`);
  if (own.vol !== vol) otherVols.push(...volBand(central.vol, own.vol).map((vol) => ({ ...central, vol })));

  const years = moves.effectiveCount / context.stepsPerYear;
  const lines = (beta: number): Scenario[] =>
    plausibleDrifts(context, moves, own.vol.value, beta).map((drift) => ({ ...central, drift }));
  const [slowest, fastest] = [
    estimate.drift?.beta?.low ?? 0,
    estimate.drift?.beta?.high ?? context.stepsPerYear,
  ];
  return {
    basis: {
      dynamics: name,
      ...(name === 'stationary' && { alpha: slow.alpha, beta: slow.beta }),
      riskPrice: settings.riskPrice,
    },
    central,
    lowerBound: isModel(name) ? -Infinity : lowerBoundOf(level.min, settings.unit as Unit),
    // The latest move may have been a step of the level after all.
    otherDrifts: [
      ...lines(slowest),
      ...lines(fastest),
      ...(rate === level.last ? [] : [{ ...central, rate: level.last }]),
    ],
    otherVols,
    withoutReversion: slowest > 0 ? lines(0) : [],
    years,
    withFast: (each, horizon) => withVolTimes(each, own.withFast(horizon)),
  };
});

function withVolTimes(dynamics: Scenario, factor: number): Scenario {
  return factor === 1 ? dynamics : { ...dynamics, vol: (rate) => factor * dynamics.vol(rate) };
}

/** A drift, with the central vol and then the two ends of its band. */
type Candidates = { drift: Curve; vols: Curve[] } | NotPriced;

function onCurves(
  { estimate: { curve } }: Context,
  name: 'stationary' | 'curves',
  { alpha, beta }: { alpha: number; beta: number },
  whole: Figure,
): Candidates {
  const along = (field: 'drift' | 'vol' | 'volLow' | 'volHigh'): Curve | null =>
    curve ? interpolate(curve.rate, curve[field]) : null;
  const vol = along('vol') ?? ((): number => whole.value);
  const [low, high] = volBand(vol, whole);
  const vols = [vol, along('volLow') ?? low, along('volHigh') ?? high];
  const reverting: Curve = (rate) => beta * (alpha - rate);
  if (name === 'stationary') return { drift: reverting, vols };

  const drift = along('drift');
  if (!curve || !drift) return notPriced('there is no drift curve');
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
  const shift = shiftOf(model, settings);
  const params: Params = {};
  for (const param of Object.keys(model.defaults)) {
    const figure = estimate.models?.[name]?.params[param];
    if (!figure) return notPriced(`the ${name} model has no ${estimate.models?.[name] ? param : 'fit'}`);
    // A level is published without the shift that the model was fitted under.
    params[param] = figure.value + (param === model.levelParam ? shift : 0);
  }
  const vol: Curve = (rate) => (model.positive && rate + shift < 0 ? NaN : model.vol(rate + shift, params));
  return { drift: (rate) => model.drift(rate + shift, params), vols: [vol, ...volBand(vol, whole)] };
}

/** A vol curve scaled to each end of the whole window's interval. */
function volBand(vol: Curve, { value, low, high }: Figure): Curve[] {
  return [low ?? 0, high ?? value].map((end) => (rate) => (vol(rate) * end) / value);
}

/** The lines m − β(r − mean), at each end of the 95% interval of the mean drift m. */
function plausibleDrifts({ stepsPerYear }: Context, moves: Ar1Reading, vol: number, beta: number): Curve[] {
  const meanDrift = moves.meanMove * stepsPerYear;
  const margin = Z95 * vol * Math.sqrt(stepsPerYear / moves.effectiveCount);
  return [-margin, margin].map((error) => (rate) => meanDrift + error - beta * (rate - moves.meanLevel));
}
