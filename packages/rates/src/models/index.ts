import type { Section } from '../section.ts';

export * from './catalogue.ts';
export * from './model.ts';

export const modelSections: Section[] = [];
