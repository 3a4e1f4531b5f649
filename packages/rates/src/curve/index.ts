import { density, regress } from '@driftline/kernel';
import { moveLattice, moveNodes } from '../move-lattice.ts';
import type { Section } from '../section.ts';
import { curveLayout } from './layout.ts';

export * from './layout.ts';

const curveSection: Section = {
  statistics: () => [moveLattice],
  read(context) {
    const layout = context.shared(curveLayout);
    const current = { vol: null, drift: null };
    if (!layout) return { curve: null, current, smile: null };
    const { smoothing, grid } = layout;
    const nodes = context.shared(moveNodes);
    const smoother = context.settings.smoother ?? 'local-constant';
    const drift = regress(nodes, { ...smoothing, smoother }, grid).map(
      (mean) => mean && mean * context.stepsPerYear,
    );
    const vol = regress(nodes, { ...smoothing, smoother, power: 2 }, grid).map((square) =>
      square === null || square < 0 ? null : Math.sqrt(square * context.stepsPerYear),
    );
    const none = grid.map(() => null);
    const bands = { driftLow: none, driftHigh: none, volLow: none, volHigh: none };
    const curve = {
      bandwidth: smoothing.bandwidth,
      rate: grid,
      density: density(nodes, smoothing, grid),
      drift,
      vol,
      ...bands,
    };
    return { curve, current, smile: null };
  },
};

export const curveSections: Section[] = [curveSection];
