import type { Section } from '../section.ts';

export const modelSections: Section[] = [];
