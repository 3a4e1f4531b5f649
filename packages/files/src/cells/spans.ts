// Lengths of time, in milliseconds.
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** Times that are this far apart are a day apart, for a fixing's hour may vary. */
export const SHORTEST_DAY = 20 * HOUR;
