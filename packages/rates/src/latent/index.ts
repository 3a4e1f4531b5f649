import type { Section } from '../section.ts';
import { regimesSection } from './regimes.ts';

export const latentSections: Section[] = [regimesSection];
