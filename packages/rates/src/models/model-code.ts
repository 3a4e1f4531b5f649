import type { CommonCode } from '../record/common-notes.ts';
import type { models } from '../sections/models/declaration.ts';

/** Why a model has no fit, or what to bear in mind about one. It is the code of the estimate's note. */
export type ModelCode = CommonCode | keyof typeof models.notes;
