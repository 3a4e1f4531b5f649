/** Why a model has no fit. `reason` is the code of the estimate's note. */
export interface Refusal {
  ok: false;
  reason: string;
  message: string;
}

export function refusal(reason: string, message: string): Refusal {
  return { ok: false, reason, message };
}
