import type { Section } from '../section.ts';

export const curveSections: Section[] = [];
