import { isFailure } from '@driftline/core';
import type { Section } from '../../section.ts';
import { curveSection } from '../curve/section.ts';
import { pinnedCurves } from './curves.ts';
import { pinnedDrift as declaration } from './declaration.ts';
import { driftMethodOf, options } from './options.ts';
import { noFit } from './pinned-drift.ts';

/** `pinnedDrift`: α and β of the textbook method behind `curve.drift`. */
export const pinnedDriftSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  active: ({ settings }) => ![undefined, 'stanton'].includes(driftMethodOf(settings)),
  needs: () => [pinnedCurves, curveSection],
  shapedBy: () => ({}),
  read(context) {
    const pinned = context.estimate.curve && context.shared(pinnedCurves);
    const fit = pinned?.drift.parameters ?? noFit('the window has too few moves for curves');
    if (isFailure(fit)) {
      context.note(fit.reason, 'pinnedDrift', fit.message);
      return { pinnedDrift: null };
    }
    if (!fit.alpha)
      context.note(
        'no-reversion',
        'pinnedDrift.alpha',
        'The fitted line reverts to no level near those seen.',
      );
    return { pinnedDrift: fit };
  },
};
