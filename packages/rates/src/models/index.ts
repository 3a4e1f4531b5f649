import type { Section } from '../section.ts';
import { modelsSection } from './section.ts';

export { type ModelName, modelNames, models } from './catalogue.ts';
export type { FitSettings, ModelFit } from './fit-sample.ts';
export * from './model.ts';
export * from './model-gmm.ts';
export type { Refusal } from './refusal.ts';

export const modelSections: Section[] = [modelsSection];
