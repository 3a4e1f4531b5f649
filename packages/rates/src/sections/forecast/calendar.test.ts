import { DAY, seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { calendarFor } from './calendar.ts';

it('marks the turns of the month as a Date has them, whichever days were asked about before', () => {
  const { indicators } = calendarFor({ step: DAY, intraday: false });
  const { uniform } = seededRandom(1);
  // Those that start on the first day of a month, by how long a period: a month, a quarter or a year.
  const periodsFrom = (date: Date) =>
    date.getUTCDate() === 1 ? [1, 3, 12].filter((months) => date.getUTCMonth() % months === 0).length : 0;
  for (let trial = 0; trial < 5000; trial++) {
    const time = Math.floor(4000 * uniform() - 2000) * DAY;
    const date = new Date(time);
    const isChristmas = date.getUTCMonth() === 11 && date.getUTCDate() >= 22;
    const special =
      periodsFrom(date) +
      periodsFrom(new Date(time + DAY)) +
      Number(date.getUTCDate() === 15) +
      Number(isChristmas);
    const [weekday, weekdayOfMonth, , ...rest] = indicators(time - DAY, time, time + DAY);
    expect([weekday, weekdayOfMonth, rest.length]).toEqual([
      date.getUTCDay(),
      7 * Math.ceil(date.getUTCDate() / 7) + date.getUTCDay(),
      special,
    ]);
  }
});
