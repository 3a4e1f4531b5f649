import type { Section } from '../section.ts';

export const dynamicsSections: Section[] = [];
