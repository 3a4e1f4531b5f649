import { DAY, HOUR } from '@driftline/core';
import { parseOptions } from '@driftline/schema';
import { expect, it } from 'vitest';
import { addRoll, EventCalendar, eventsOption } from './events.ts';

const parse = (events) => parseOptions({ events: eventsOption }, { events }).events;
const events = parse([
  { time: '2024-03-20T18:00Z', kind: ' FOMC ' },
  { time: '2024-03-16', kind: 'summit' },
  { time: '2024-03-20', kind: 'roll', symbol: 'sr3' },
  { time: '2024-03-20', kind: 'auction' },
]);
const march = (day, hour = 0) => Date.UTC(2024, 2, 1) + (day - 1) * DAY + hour * HOUR;

it("gives a fixing all of its day's events, and those of the days without one before it", () => {
  const { between } = new EventCalendar(events, { symbol: 'SOFR', intraday: false });
  expect([15, 18, 19, 20].map((day, at) => between(march(day, 8), march([18, 19, 20, 21][at], 8)))).toEqual([
    ['summit'],
    [],
    ['auction', 'fomc'],
    [],
  ]);
});

it("gives an intraday step its own events and its day's, but a roll only once", () => {
  const { between } = new EventCalendar(events, { symbol: 'SR3', intraday: true });
  expect([0, 1, 18, 19, 24].map((hour) => between(march(20, hour - 1), march(20, hour)))).toEqual([
    ['auction', 'roll'],
    ['auction'],
    ['fomc', 'auction'],
    ['auction'],
    [],
  ]);
});

it.each([
  ['meetings.csv', 'such as readEvents gives'],
  [[{ time: '20/03/2024', kind: 'fomc' }], '"20/03/2024" is not an ISO date'],
  [Array.from({ length: 33 }, (_, kind) => ({ time: 0, kind: `k${kind}` })), 'at most 32 kinds'],
])('refuses what is no list of events (%#)', (given, message) => {
  expect(() => parse(given)).toThrow(message);
});

it('finds a roll that is added after the calendar was made', () => {
  const day = (date) => Date.UTC(2024, 2, date);
  const events = [{ time: day(25), kind: 'fomc' }];
  const calendar = new EventCalendar(events, { symbol: 'SR3', intraday: false });
  addRoll(events, { symbol: 'SR3', time: day(20) });
  expect([19, 20, 25].map((date) => calendar.between(day(date - 1), day(date)))).toEqual([
    [],
    ['roll'],
    ['fomc'],
  ]);
});
