import type { Section } from '../section.ts';

export const latentSections: Section[] = [];
