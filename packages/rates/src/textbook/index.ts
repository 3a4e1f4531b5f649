import type { Section } from '../section.ts';
import { blendHistory, textbookSection } from './section.ts';

export * from './estimators.ts';
export type { LinearDrift } from './line.ts';
export type { MovesOptions } from './moves-estimator.ts';
export { laggedColumns, moveColumns } from './rows.ts';

export const textbookSections: Section[] = [textbookSection, blendHistory];
