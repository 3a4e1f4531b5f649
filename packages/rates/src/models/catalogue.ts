import { quote, UsageError } from '@driftline/schema';
import { defineModel, type Local, type Params, type ShortRateModel } from './model.ts';

type Reversion = Params<'alpha' | 'beta'>;

const alphaOverBeta = { names: ['alpha' as const], divisor: ({ beta }: Reversion) => beta };

/** The drift β(α − r), which five models share. */
const reverting = {
  drift: (rate: number, { alpha, beta }: Reversion) => beta * (alpha - rate),
  ratios: alphaOverBeta,
  levelParam: 'alpha' as const,
  fromLine: (line: Reversion) => line,
};

/** Its parameters, with `sigma` beside them. */
function reversion({ level, drift, speed }: Local, sigma: number): Reversion & Params<'sigma'> {
  return { alpha: level + drift / speed, beta: speed, sigma };
}

const catalogue = {
  vasicek: defineModel({
    ...reverting,
    defaults: { alpha: 5, beta: 0.5, sigma: 1 },
    variance: (_, { sigma }) => sigma * sigma,
    rescaled: ({ alpha, sigma }, by) => ({ alpha: alpha * by, sigma: sigma * by }),
    matching: { free: ['drift', 'speed', 'vol'], params: (local) => reversion(local, local.vol) },
  }),
  cir: defineModel({
    ...reverting,
    defaults: { alpha: 5, beta: 0.5, sigma: 0.45 },
    positive: true,
    variance: (rate, { sigma }) => sigma * sigma * rate,
    rescaled: ({ alpha, sigma }, by) => ({ alpha: alpha * by, sigma: sigma * Math.sqrt(by) }),
    matching: {
      free: ['drift', 'speed', 'vol'],
      params: (local) => reversion(local, local.vol / Math.sqrt(local.level)),
    },
  }),
  courtadon: defineModel({
    ...reverting,
    defaults: { alpha: 5, beta: 0.5, sigma: 0.2 },
    positive: true,
    vol: (rate, { sigma }) => sigma * rate,
    rescaled: ({ alpha }, by) => ({ alpha: alpha * by }),
    matching: {
      free: ['drift', 'speed', 'vol'],
      params: (local) => reversion(local, local.vol / local.level),
    },
  }),
  ckls: defineModel({
    ...reverting,
    defaults: { alpha: 5, beta: 0.5, sigma: 0.13, gamma: 1.2 },
    positive: true,
    variance: (rate, { sigma, gamma }) => sigma * sigma * Math.exp(2 * gamma * Math.log(rate)),
    rescaled: ({ alpha, sigma, gamma }, by) => ({ alpha: alpha * by, sigma: sigma * by ** (1 - gamma) }),
    matching: {
      free: ['drift', 'speed', 'vol', 'logVolSlope'],
      params: (local) => {
        const gamma = local.logVolSlope * local.level;
        const { alpha, beta, sigma } = reversion(local, local.vol / local.level ** gamma);
        return { alpha, beta, sigma, gamma };
      },
    },
  }),
  'duffie-kan': defineModel({
    ...reverting,
    defaults: { alpha: 5, beta: 0.5, sigma: 0.4, nu: 0.12 },
    variance: (rate, { sigma, nu }) => sigma + nu * rate,
    logScale: [],
    rescaled: ({ alpha, sigma, nu }, by) => ({ alpha: alpha * by, sigma: sigma * by * by, nu: nu * by }),
    matching: {
      free: ['drift', 'speed', 'vol', 'logVolSlope'],
      params: (local) => {
        const nu = 2 * local.logVolSlope * local.vol ** 2;
        return Object.assign(reversion(local, local.vol ** 2 - nu * local.level), { nu });
      },
    },
  }),
  'brennan-schwartz': defineModel({
    defaults: { alpha: Math.log(5), beta: 0.5, sigma: 0.2 },
    positive: true,
    drift: (rate, { alpha, beta }) => beta * rate * (alpha - Math.log(rate)),
    vol: (rate, { sigma }) => sigma * rate,
    ratios: alphaOverBeta,
    // The drift is concave, so it vanishes above the mean level that the line reverts to.
    fromLine: ({ alpha, beta }, { level, spread }) => ({
      alpha: Math.log(alpha) + (spread / level) ** 2 / 2,
      beta,
    }),
    rescaled: ({ alpha }, by) => ({ alpha: alpha + Math.log(by) }),
    matching: {
      free: ['drift', 'speed', 'vol'],
      params: ({ level, drift, speed, vol }) => {
        const beta = speed + drift / level;
        return { alpha: Math.log(level) + drift / (level * beta), beta, sigma: vol / level };
      },
    },
  }),
  'marsh-rosenfeld': defineModel({
    defaults: { alpha: 1.12, beta: -0.5, sigma: 0.3, delta: 1.5 },
    positive: true,
    drift: (rate, { alpha, beta, delta }) => beta * rate + alpha * rate ** (delta - 1),
    vol: (rate, { sigma, delta }) => sigma * rate ** (delta / 2),
    // At δ = 2 the drift's two terms are the same function.
    ratios: { names: ['alpha', 'beta'], divisor: ({ delta }) => delta - 2 },
    rescaled: ({ alpha, sigma, delta }, by) => ({
      alpha: alpha * by ** (2 - delta),
      sigma: sigma * by ** (1 - delta / 2),
    }),
    matching: {
      free: ['drift', 'speed', 'vol', 'logVolSlope'],
      params: ({ level, drift, speed, vol, logVolSlope }) => {
        const delta = 2 * logVolSlope * level;
        const share = (speed + drift / level) / (2 - delta);
        return {
          alpha: share * level ** (2 - delta),
          beta: drift / level - share,
          sigma: vol / level ** (delta / 2),
          delta,
        };
      },
    },
  }),
  constantinides: defineModel({
    defaults: { alpha: 1.5, beta: 0.2, nu: -0.1, sigma: 0.5, kappa: 0.1 },
    drift: (rate, { alpha, beta, nu }) => alpha + (beta + nu * rate) * rate,
    vol: (rate, { sigma, kappa }) => sigma + kappa * rate,
    logScale: [],
    rescaled: ({ alpha, nu, sigma }, by) => ({ alpha: alpha * by, nu: nu / by, sigma: sigma * by }),
    matching: {
      free: ['drift', 'speed', 'curvature', 'vol', 'logVolSlope'],
      params: ({ level, drift, speed, curvature, vol, logVolSlope }) => ({
        alpha: drift + (speed + curvature * level) * level,
        beta: -speed - 2 * curvature * level,
        nu: curvature,
        sigma: vol * (1 - logVolSlope * level),
        kappa: vol * logVolSlope,
      }),
    },
  }),
  merton: defineModel({
    defaults: { beta: 0.1, sigma: 1 },
    drift: (_, { beta }) => beta,
    vol: (_, { sigma }) => sigma,
    rescaled: ({ beta, sigma }, by) => ({ beta: beta * by, sigma: sigma * by }),
    matching: { free: ['drift', 'vol'], params: ({ drift, vol }) => ({ beta: drift, sigma: vol }) },
  }),
  dothan: defineModel({
    defaults: { sigma: 0.1 },
    positive: true,
    drift: () => 0,
    vol: (rate, { sigma }) => sigma * rate,
    rescaled: ({ sigma }) => ({ sigma }),
    matching: { free: ['vol'], params: ({ level, vol }) => ({ sigma: vol / level }) },
  }),
  cox: defineModel({
    defaults: { sigma: 0.03 },
    positive: true,
    drift: () => 0,
    vol: (rate, { sigma }) => sigma * rate * Math.sqrt(rate),
    rescaled: ({ sigma }, by) => ({ sigma: sigma / Math.sqrt(by) }),
    matching: { free: ['vol'], params: ({ level, vol }) => ({ sigma: vol / level ** 1.5 }) },
  }),
};

export type ModelName = keyof typeof catalogue;

/** The eleven classic short-rate models, by the names that `--models` takes. */
export const models: Record<ModelName, ShortRateModel> = catalogue;

/** The names of the built-in short-rate models. */
export const modelNames = Object.keys(models) as ModelName[];

/** The model of that name, or the one given. */
export function resolveModel(model: ModelName | ShortRateModel): ShortRateModel {
  if (typeof model !== 'string') return model;
  if (modelNames.includes(model)) return models[model];
  throw new UsageError(`unknown model ${quote(model)}: expected one of ${modelNames.join(', ')}`);
}

/** Parameters as numbers, or as a fit gives them. */
export type GivenParams = Record<string, number | { value: number } | null | undefined>;

/** A model's defaults, with those given in their place. */
export function resolveParams({ defaults }: ShortRateModel, given: GivenParams = {}): Params {
  const params = { ...defaults };
  for (const [name, figure] of Object.entries(given)) {
    if (figure === undefined) continue;
    if (!Object.hasOwn(defaults, name)) {
      throw new UsageError(
        `unknown parameter ${quote(name)}: the model has ${Object.keys(defaults).join(', ')}`,
      );
    }
    if (figure === null)
      throw new UsageError(
        `the parameter ${name} is null, as when a fit puts no bound on it: give it a value`,
      );
    params[name] = typeof figure === 'object' ? figure.value : figure;
    if (!Number.isFinite(params[name])) throw new UsageError(`the parameter ${name} is ${params[name]}`);
  }
  return params;
}
