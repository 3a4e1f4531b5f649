import type { RegimeName } from './declaration.ts';

/** A component of the window's changes, in the units of one step. */
export interface StepRegime {
  name: RegimeName;
  weight: number;
  weightSe: number | null;
  mean: number;
  sd: number;
  sdSe: number | null;
  /** That the latest move came from it. */
  probability: number;
}
