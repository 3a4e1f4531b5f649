import { DateTime, IANAZone } from 'luxon';
import { DAY, MINUTE } from './spans.ts';
import type { ToUtc } from './times.ts';

/**
 * Converts a column of local times, from top to bottom. When clocks go back an hour is written twice, and each of its
 * times is taken as the one that continues the row before.
 */
export function localTimes(zoneName: string): ToUtc {
  const zone = IANAZone.create(zoneName);
  let day = NaN;
  let offsetBefore = 0;
  let offsetAfter = 0;
  let previous = NaN;
  let direction = 1;
  let timesRepeat = false;

  function nearChange(wallTime: number): number {
    const readings = [offsetBefore, offsetAfter].map((offset) => wallTime - offset * MINUTE);
    const valid = readings.filter((time) => time + zone.offset(time) * MINUTE === wallTime);
    if (valid.length < 2) return valid[0] ?? readings[0];
    const [first, second] = direction > 0 ? valid : valid.reverse();
    if (first === previous) return timesRepeat ? first : second;
    return Math.abs(second - previous) <= Math.abs(first - previous) ? second : first;
  }

  return (wallTime) => {
    if (Math.floor(wallTime / DAY) !== day) {
      day = Math.floor(wallTime / DAY);
      offsetBefore = zone.offset((day - 1) * DAY);
      offsetAfter = zone.offset((day + 2) * DAY);
    }
    const time = offsetBefore === offsetAfter ? wallTime - offsetBefore * MINUTE : nearChange(wallTime);
    if (time === previous) timesRepeat = true;
    else direction = time < previous ? -1 : 1;
    previous = time;
    return Math.round(time);
  };
}

/** Reads times in a format of Luxon's tokens. Dates without an hour are at 00:00 UTC in any zone. */
export function formattedTimes(format: string, zoneName = 'utc'): (text: string) => number {
  const options = { locale: 'en-US', zone: /[HhTt]/.test(format.replace(/'[^']*'/g, '')) ? zoneName : 'utc' };
  const parser = DateTime.buildFormatParser(format, options);
  return (text) => DateTime.fromFormatParser(text, parser, options).toMillis();
}
