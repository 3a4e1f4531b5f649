import type { Section } from '../section.ts';

export const pricingSections: Section[] = [];
