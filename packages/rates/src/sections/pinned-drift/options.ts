import { numeric, option } from '@driftline/schema';
import * as z from 'zod';
import type { RateSettings } from '../../settings.ts';

export const options = {
  drift: option(z.enum(['ols', 'fgls', 'stanton', 'kernel-gmm']).optional(), {
    value: 'ols|fgls|stanton|kernel-gmm',
    help: 'a textbook estimator in place of the default drift curve',
  }),
  diffusion: option(z.enum(['increments', 'density-matching']).default('increments'), {
    value: 'increments|density-matching',
    help: 'take the vol curve from squared moves, or from the drift and the density',
  }),
  stantonOrder: option(numeric(z.int().min(1).max(3)).optional(), {
    value: '1|2|3',
    help: "Stanton's estimator of this order, for each curve that no other option pins",
  }),
  blend: option(numeric(z.number().min(0).max(1)).optional(), {
    value: 'A',
    help: "kernel-gmm: the linear drift's share, from 0 to 1 (default: chosen by forward validation)",
  }),
  momentLevels: option(numeric(z.int().min(0).max(40)).default(10), {
    value: 'N',
    help: 'kernel-gmm: how many levels get a moment condition of their own; 0 is plain GMM',
  }),
  momentLag: option(numeric(z.int().min(3).max(250)).default(3), {
    value: 'STEPS',
    help: 'kernel-gmm: the lag of the autocorrelation condition',
  }),
  weights: option(z.enum(['kernel', 'gasser-muller']).default('kernel'), {
    value: 'kernel|gasser-muller',
    help: 'how stanton and kernel-gmm weigh the moves near a level',
  }),
};

/** The drift method that the options name or imply, if any. */
export function driftMethodOf({ drift, stantonOrder, diffusion }: RateSettings): RateSettings['drift'] {
  return drift ?? (stantonOrder ? 'stanton' : diffusion === 'density-matching' ? 'ols' : undefined);
}

/** The options that the chosen methods read. */
export function optionsInEffect(settings: RateSettings): Record<string, unknown> {
  const { diffusion, stantonOrder, blend, momentLevels, momentLag, weights, smoother } = settings;
  const method = driftMethodOf(settings);
  const usesStanton = method === 'stanton' || (stantonOrder && diffusion === 'increments');
  return {
    drift: method,
    diffusion,
    smoother,
    ...(usesStanton && { stantonOrder, weights }),
    ...(method === 'kernel-gmm' && { blend, momentLevels, momentLag, weights }),
  };
}
