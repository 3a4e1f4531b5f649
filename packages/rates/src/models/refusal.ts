import type { Failure } from '@driftline/core';
import type { CommonCode } from '../record/common-notes.ts';
import type { models } from '../sections/models/declaration.ts';

export type ModelCode = CommonCode | keyof typeof models.notes;

/** Why a model has no fit. `reason` is the code of the estimate's note. */
export type Refusal = Failure<ModelCode>;

export function refusal(reason: ModelCode, message: string): Refusal {
  return { ok: false, reason, message };
}
