import type { Section } from '../section.ts';

export const textbookSections: Section[] = [];
