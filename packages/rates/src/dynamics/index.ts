import type { Section } from '../section.ts';
import { driftSection } from './drift.ts';
import { levelSection } from './level.ts';
import { volSection } from './vol.ts';

export { Ar1, type Ar1Fit, type Ar1Reading, type Ar1Snapshot } from './ar1.ts';
export { type QuoteNoise, quoteNoise } from './quote-noise.ts';

export const dynamicsSections: Section[] = [levelSection, driftSection, volSection];
