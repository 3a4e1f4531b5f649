import { failure, isFailure } from '@driftline/core';
import type { Section } from '../../section.ts';
import { curveSection } from '../curve/section.ts';
import { pinnedCurves } from './curves.ts';
import { pinnedDrift as declaration } from './declaration.ts';
import { driftMethodOf, options } from './options.ts';

/** `pinnedDrift`: α and β of the textbook method behind `curve.drift`. */
export const pinnedDriftSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  active: ({ settings }) => ![undefined, 'stanton'].includes(driftMethodOf(settings)),
  needs: () => [pinnedCurves, curveSection],
  shapedBy: () => ({}),
  read(context) {
    const pinned = context.estimate.curve && context.shared(pinnedCurves);
    const fit = pinned?.fit ?? failure('few-moves', 'the window has too few moves for curves');
    if (isFailure(fit)) {
      context.note('not-estimable', 'pinnedDrift', `The pinned drift has no fit: ${fit.message}.`);
      return { pinnedDrift: null };
    }
    if (!fit.alpha)
      context.note(
        'no-reversion',
        'pinnedDrift.alpha',
        'The fitted line reverts to no level near those seen.',
      );
    const { alpha, beta, blend, pValue } = fit;
    if (blend !== undefined) return { pinnedDrift: { method: 'kernel-gmm', alpha, beta, blend, pValue } };
    return { pinnedDrift: { method: context.settings.drift === 'fgls' ? 'fgls' : 'ols', alpha, beta } };
  },
};
