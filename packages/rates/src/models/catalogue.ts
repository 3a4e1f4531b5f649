import { defineModel, type Params, type ShortRateModel } from './model.ts';

const reverting = (rate: number, { alpha, beta }: Params<'alpha' | 'beta'>): number => beta * (alpha - rate);

const catalogue = {
  vasicek: defineModel({
    defaults: { alpha: 5, beta: 0.5, sigma: 1 },
    drift: reverting,
    vol: (_, { sigma }) => sigma,
  }),
  cir: defineModel({
    defaults: { alpha: 5, beta: 0.5, sigma: 0.45 },
    positive: true,
    drift: reverting,
    vol: (rate, { sigma }) => sigma * Math.sqrt(rate),
  }),
  courtadon: defineModel({
    defaults: { alpha: 5, beta: 0.5, sigma: 0.2 },
    positive: true,
    drift: reverting,
    vol: (rate, { sigma }) => sigma * rate,
  }),
  ckls: defineModel({
    defaults: { alpha: 5, beta: 0.5, sigma: 0.13, gamma: 1.2 },
    positive: true,
    drift: reverting,
    vol: (rate, { sigma, gamma }) => sigma * rate ** gamma,
  }),
  'duffie-kan': defineModel({
    defaults: { alpha: 5, beta: 0.5, sigma: 0.4, nu: 0.12 },
    drift: reverting,
    vol: (rate, { sigma, nu }) => Math.sqrt(Math.max(sigma + nu * rate, 0)),
  }),
  'brennan-schwartz': defineModel({
    defaults: { alpha: Math.log(5), beta: 0.5, sigma: 0.2 },
    positive: true,
    drift: (rate, { alpha, beta }) => beta * rate * (alpha - Math.log(rate)),
    vol: (rate, { sigma }) => sigma * rate,
  }),
  'marsh-rosenfeld': defineModel({
    defaults: { alpha: 1.12, beta: -0.5, sigma: 0.3, delta: 1.5 },
    positive: true,
    drift: (rate, { alpha, beta, delta }) => beta * rate + alpha * rate ** (delta - 1),
    vol: (rate, { sigma, delta }) => sigma * rate ** (delta / 2),
  }),
  constantinides: defineModel({
    defaults: { alpha: 1.5, beta: 0.2, nu: -0.1, sigma: 0.5, kappa: 0.1 },
    drift: (rate, { alpha, beta, nu }) => alpha + (beta + nu * rate) * rate,
    vol: (rate, { sigma, kappa }) => Math.abs(sigma + kappa * rate),
  }),
  merton: defineModel({
    defaults: { beta: 0.1, sigma: 1 },
    drift: (_, { beta }) => beta,
    vol: (_, { sigma }) => sigma,
  }),
  dothan: defineModel({
    defaults: { sigma: 0.1 },
    positive: true,
    drift: () => 0,
    vol: (rate, { sigma }) => sigma * rate,
  }),
  cox: defineModel({
    defaults: { sigma: 0.03 },
    positive: true,
    drift: () => 0,
    vol: (rate, { sigma }) => sigma * rate * Math.sqrt(rate),
  }),
};

export type ModelName = keyof typeof catalogue;

/** The eleven classic short-rate models, by the names that `--models` takes. */
export const models: Record<ModelName, ShortRateModel> = catalogue;

export const modelNames = Object.keys(models) as ModelName[];
