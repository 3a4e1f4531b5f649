/** Why there is no result. It holds no figures, so that a starting guess is never taken for one. */
export interface Failure<Reason extends string = string> {
  ok: false;
  /** For programs. In an estimate it is the code of the note. */
  reason: Reason;
  /** For people. */
  message: string;
}

/** Makes a `Failure`. */
export function failure<Reason extends string>(reason: Reason, message: string): Failure<Reason> {
  return { ok: false, reason, message };
}

/** Tells a `Failure` from the result that it stands in for. */
export function isFailure(result: unknown): result is Failure {
  return (result as Partial<Failure> | null | undefined)?.ok === false;
}
