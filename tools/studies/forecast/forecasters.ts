import { estimateRates } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';

/** Vol per root year at a level, or null where the method gives none. */
export type VolCurve = (level: number) => number | null;
export type Forecaster = (history: number[]) => VolCurve;

/** A published curve as a user would read it: straight between its points, and flat beyond them. */
function interpolated(curve: Estimate['curve']): VolCurve {
  const points =
    curve?.rate.flatMap((rate, index) => (curve.vol[index] ? { rate, vol: curve.vol[index] } : [])) ?? [];
  return (level) => {
    const above = points.find(({ rate }) => rate >= level);
    const below = points.findLast(({ rate }) => rate < level);
    if (!above || !below) return (above ?? below)?.vol ?? null;
    return below.vol + ((above.vol - below.vol) * (level - below.rate)) / (above.rate - below.rate);
  };
}

export function constantVol(history: number[]): number | null {
  return estimateRates(history, { only: 'vol' }).vol?.value ?? null;
}

export const forecasters: Record<string, Forecaster> = {
  Driftline: (history) => interpolated(estimateRates(history, { only: 'curve' }).curve),
  CKLS(history) {
    // By textbook GMM, since a default fit is withheld where the moves are mostly spikes.
    const { models } = estimateRates(history, { only: 'models', models: 'ckls', gmm: 'iterated' });
    const { sigma, gamma } = models.ckls?.params ?? {};
    return (level) => (sigma && gamma && level > 0 ? sigma.value * level ** gamma.value : null);
  },
  textbook: (history) =>
    interpolated(
      estimateRates(history, { smoother: 'local-constant', bandwidth: 'silverman', only: 'curve' }).curve,
    ),
};
