import {
  capitalised,
  formatAmount,
  formatNumber,
  type Measures,
  type Shown,
  SPEED,
} from '@driftline/present';
import type * as z from 'zod';
import type { basis } from './pricing-basis.ts';

/** `CIR`, or `Duffie–Kan`. */
export const modelTitle = (name: string): string =>
  ['cir', 'ckls'].includes(name) ? name.toUpperCase() : name.split('-').map(capitalised).join('–');

const EQUATIONS = new Map(
  Object.entries({
    stationary: 'dr = β(α − r) dt + σ(r) dB',
    curves: 'dr = μ(r) dt + σ(r) dB',
    vasicek: 'dr = β(α − r) dt + σ dB',
    cir: 'dr = β(α − r) dt + σ√r dB',
    courtadon: 'dr = β(α − r) dt + σr dB',
    ckls: 'dr = β(α − r) dt + σr^γ dB',
    'duffie-kan': 'dr = β(α − r) dt + √(σ + νr) dB',
    'brennan-schwartz': 'dr = βr(α − ln r) dt + σr dB',
    'marsh-rosenfeld': 'dr = (βr + αr^(δ−1)) dt + σr^(δ/2) dB',
    constantinides: 'dr = (α + βr + νr²) dt + (σ + κr) dB',
    merton: 'dr = β dt + σ dB',
    dothan: 'dr = σr dB',
    cox: 'dr = σr^(3/2) dB',
  }),
);

/** The equation of a built-in model, or of dynamics that are priced. */
export const equationOf = (name: string): string | undefined => EQUATIONS.get(name);

/** What was priced: its equation, and where its terms come from. */
export function basisInWords(
  { dynamics, alpha, beta, riskPrice }: z.infer<typeof basis>,
  { rate }: Measures,
): Pick<Shown, 'equation' | 'text'> {
  const source =
    dynamics === 'stationary'
      ? `the smile as σ(r), and a drift that keeps the window’s mean and variance: α = ${formatAmount(alpha, rate)}, β = ${formatAmount(beta, SPEED)}`
      : dynamics === 'curves'
        ? 'the estimated curves of drift and vol'
        : `the fitted ${modelTitle(dynamics)} model`;
  return {
    equation: equationOf(dynamics),
    text: [`priced on ${source}`, `market price of risk ${formatNumber(riskPrice)} per root year`],
  };
}
