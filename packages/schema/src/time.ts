const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?))?$/i;

/** Epoch milliseconds of an ISO date (at 00:00 UTC) or an ISO time with its offset; NaN for anything else. */
export function parseIsoTime(text: string): number {
  if (!ISO.test(text)) return NaN;
  // Date.parse rolls 30 February over into March.
  const day = Number(text.slice(8, 10));
  if (day > 28 && new Date(text.slice(0, 10)).getUTCDate() !== day) return NaN;
  return Date.parse(text.length > 10 && /[+-]/.test(text[text.length - 3]) ? `${text}:00` : text);
}

/** Why a number cannot be epoch milliseconds, if so. Seconds until 5138 and microseconds from 1970-04-27 are caught. */
export function epochProblem(time: number): string | undefined {
  const size = Math.abs(time);
  if (size < 1e11)
    return `time ${time} looks like epoch seconds; send milliseconds, or an ISO date before 1973`;
  if (size >= 1e13) return `time ${time} looks like epoch microseconds or nanoseconds; send milliseconds`;
  return undefined;
}

export function formatTime(time: number): string {
  return new Date(time).toISOString();
}
