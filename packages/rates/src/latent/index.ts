import type { Section } from '../section.ts';
import { covariatesSection } from './covariates.ts';
import { durationsSection } from './durations.ts';
import { floorSection } from './floor.ts';
import { regimesSection } from './regimes.ts';

export const latentSections: Section[] = [regimesSection, floorSection, durationsSection, covariatesSection];
