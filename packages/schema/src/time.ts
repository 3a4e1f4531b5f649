const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?))?$/i;

const DAYS_IN_MONTH = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/**
 * Epoch milliseconds of an ISO date (at 00:00 UTC) or an ISO time with its offset; NaN for anything else.
 * Read by position, because Date.parse rolls 30 February into March and costs most of a tick's budget.
 */
export function parseIsoTime(text: string): number {
  if (!ISO.test(text)) return NaN;
  const pair = (at: number): number => 10 * text.charCodeAt(at) + text.charCodeAt(at + 1) - 11 * 48;
  const year = 100 * pair(0) + pair(2);
  const month = pair(5);
  const day = pair(8);
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (!(year >= 100 && day >= 1 && day <= DAYS_IN_MONTH[month]) || (month === 2 && day === 29 && !leap))
    return NaN;
  const midnight = Date.UTC(year, month - 1, day);
  if (text.length === 10) return midnight;

  let zone = text.length - 1;
  while (text[zone] === ':' || (text[zone] >= '0' && text[zone] <= '9')) zone--;
  const hours = pair(11);
  const minutes = pair(14);
  const seconds = zone > 16 ? pair(17) : 0;
  const zoneHours = text.length > zone + 1 ? pair(zone + 1) : 0;
  const zoneMinutes = text.length > zone + 3 ? pair(text.length - 2) : 0;
  if (hours > 23 || minutes > 59 || seconds > 59 || zoneHours > 23 || zoneMinutes > 59) return NaN;
  let milliseconds = 0;
  for (let at = 20; at < 23; at++)
    milliseconds = 10 * milliseconds + (at < zone ? text.charCodeAt(at) - 48 : 0);
  const offset = (text[zone] === '-' ? -1 : 1) * (60 * zoneHours + zoneMinutes);
  return midnight + ((60 * hours + minutes - offset) * 60 + seconds) * 1000 + milliseconds;
}

/** Why a number cannot be epoch milliseconds, if so. Seconds until 5138 and microseconds from 1970-04-27 are caught. */
export function epochProblem(time: number): string | undefined {
  const size = Math.abs(time);
  if (size < 1e11)
    return `time ${time} looks like epoch seconds; send milliseconds, or an ISO date before 1973`;
  if (size >= 1e13) return `time ${time} looks like epoch microseconds or nanoseconds; send milliseconds`;
  return undefined;
}

/** The last time that was written, which the next symbol usually shares. Writing one takes a microsecond. */
let latest = { time: NaN, text: '' };

export function formatTime(time: number): string {
  if (time !== latest.time) latest = { time, text: new Date(time).toISOString() };
  return latest.text;
}
