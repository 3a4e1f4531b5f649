import type { Section } from '../section.ts';
import { curveSection } from './curve.ts';
import { smileSection } from './smile.ts';

export * from './layout.ts';

export const curveSections: Section[] = [curveSection, smileSection];
