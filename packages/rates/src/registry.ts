import { curveSections } from './curve/index.ts';
import { dynamicsSections } from './dynamics/index.ts';
import { latentSections } from './latent/index.ts';
import { modelSections } from './models/index.ts';
import { pricingSections } from './pricing/index.ts';
import type { Section } from './section.ts';
import { textbookSections } from './textbook/index.ts';

/** Every section of the estimate, in the order in which they are read. */
export const sections: Section[] = [
  ...dynamicsSections,
  ...curveSections,
  ...textbookSections,
  ...modelSections,
  ...latentSections,
  ...pricingSections,
];
