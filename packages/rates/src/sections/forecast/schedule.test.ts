import { DAY, HOUR, lengthOf } from '@driftline/core';
import { expect, it } from 'vitest';
import { markOpen, newSchedule, nextTime } from './schedule.ts';

/** The guess after seeing every step from 1 January 1968 to `last` that `isOpen` admits. */
function guess(step: number, last: string, isOpen: (date: Date) => boolean = () => true) {
  const spacing = { step, intraday: step < DAY };
  const [start, end] = [Date.UTC(1968, 0, 1), Date.parse(`${last}Z`)];
  const schedule = newSchedule(start, spacing);
  for (let time = start; time <= end; time += step) if (isOpen(new Date(time))) markOpen(schedule, time);
  return new Date(nextTime(schedule, spacing, end)).toISOString().slice(0, 13);
}

const onWeekdays = (date: Date) => date.getUTCDay() % 6 !== 0;

it('learns which days a market opens', () => {
  expect(guess(DAY, '1968-03-01T00:00', onWeekdays)).toBe('1968-03-04T00');
  expect(guess(DAY, '1968-03-01T00:00')).toBe('1968-03-02T00');
  expect(guess(DAY, '1968-02-29T00:00', (date) => date.getUTCDay() < 5)).toBe('1968-03-03T00');
});

it('closes no weekday for two holidays running, or for a gap', () => {
  const holidays = ['1968-02-20', '1968-02-27'].map(Date.parse);
  expect(guess(DAY, '1968-03-04T00:00', (date) => onWeekdays(date) && !holidays.includes(+date))).toBe(
    '1968-03-05T00',
  );
  expect(guess(DAY, '1968-04-01T00:00', (date) => onWeekdays(date) && date.getUTCMonth() !== 2)).toBe(
    '1968-04-02T00',
  );
});

it('learns a trading session', () => {
  const inSession = (date: Date) => onWeekdays(date) && date.getUTCHours() >= 8 && date.getUTCHours() <= 16;
  expect(guess(HOUR, '1968-03-01T15:00', inSession)).toBe('1968-03-01T16');
  expect(guess(HOUR, '1968-03-01T16:00', inSession)).toBe('1968-03-04T08');
});

it('steps by weeks and by calendar months', () => {
  expect(guess(7 * DAY, '1968-03-04T00:00')).toBe('1968-03-11T00');
  expect(guess(lengthOf({ months: 1 }), '1968-02-01T00:00')).toBe('1968-03-01T00');
  expect(guess(lengthOf({ months: 3 }), '1968-10-01T00:00')).toBe('1969-01-01T00');
});
