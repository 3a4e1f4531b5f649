import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventLimits, UsageError } from '@driftline/schema';
import { scratchFolder } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readEvents } from './read-events.ts';

const path = join(scratchFolder(), 'events.csv');
const read = (content) => (writeFileSync(path, content), readEvents(path));

const EVENTS = [
  { time: Date.UTC(2024, 0, 31), kind: 'fomc' },
  { time: Date.UTC(2024, 1, 2), kind: 'jobs report', symbol: 'US2Y' },
];
const day = (time) => ({ value: new Date(time), format: 'dd/mm/yyyy' });
const workbook = await writeWorkbook([
  ['Calendar'],
  [],
  ['Date', 'Kind', 'Symbol'],
  ...EVENTS.map(({ time, kind, symbol }) => [day(time), kind, symbol]),
]).toBuffer();

describe('a table of events', () => {
  test.each(
    Object.entries({
      plain: 'date,kind,symbol\n2024-01-31,fomc,\n2024-02-02,jobs report,US2Y\n',
      'from a German spreadsheet':
        '\ufeffKalender;;\r\n;;\r\nDATUM;Kind;Symbol\r\n31.01.2024;FOMC;\r\n;;\r\n02.02.2024;Jobs Report;US2Y',
      'with other columns, in another order':
        'Ticker\tMinutes date\tEvent\tDate\n\t2/21/2024\tfomc\t1/31/2024\nUS2Y\t\tjobs report\t2/2/2024\n',
      'with a dated title and remarks':
        'As of,2024-01-05\ndate,kind,symbol\n"Jan 31, 2024",fomc\n# to check\n2 Feb 2024,jobs report,US2Y\nSource: the Fed\n',
      'joined end to end': 'date,kind,symbol\n20240131,fomc,\ndate,kind,symbol\n20240202,jobs report,US2Y\n',
      'as JSON':
        '[{"time":"2024-01-31","kind":"fomc"},{"time":"2024-02-02","kind":"jobs report","symbol":"US2Y"}]',
      'as xlsx': workbook,
    }),
  )('is read %s', async (_, content) => {
    expect(await read(content)).toEqual(EVENTS);
  });

  test('may give a row its date, its time, or both', async () => {
    const events = await read(
      'date,time,kind\n2024-01-31,,a\n2024-01-31,19:00,b\n,2024-01-31T14:00-05:00,c\n',
    );
    expect(events.map(({ time }) => time)).toEqual([0, 19, 19].map((hour) => Date.UTC(2024, 0, 31, hour)));
  });

  test('may be a header alone', async () => {
    expect(await read('date,kind\n')).toEqual([]);
  });

  test.each([
    ['date,kind\n2024-02-30,fomc\n2024-03-20,fomc\n', /line 2: "2024-02-30" is not a date/],
    ['Title\n\ndate,kind\n2024-01-31,fomc\n\nTBD,fomc\n', /line 6: "TBD" is not a date/],
    ['date,kind\n2024-01-31,fomc\n#REF!,fomc\n', /line 3: "#REF!" is not a date/],
    ['date,kind\n2024-01-31,fomc\nMar 20,fomc\n', /line 3: "Mar 20" is not a date/],
    ['date,kind\n2024-01-31,fomc\n,fomc\n', /line 3: it has no date/],
    ['date,kind\n2024-01-31,fomc\n2024-03-20\n', /line 3: it has no kind/],
    ['date,note,kind\n2024-01-31,held, as expected,fomc\n', /line 2: 4 cells where the table has 3/],
    [
      'date,kind\n01/02/2024,a\n03/04/2024,a\n',
      /"01\/02\/2024" are ambiguous.*write them year first[^-]*-03-01$/,
    ],
    ['time,kind\n2024-01-31 14:00 EST,fomc\n', /"EST"; write them with their offset/],
    [
      'start date,end date,kind\n2024-01-30,2024-01-31,fomc\n',
      /"start date", "end date" could each be the date/,
    ],
    ['2024-01-31,fomc\n', /no row names the columns/],
    [Buffer.from('date,kind\n2024-01-31,fomc\n', 'utf16le'), /save it as CSV in UTF-8$/],
  ])('is refused for %j', async (content, message) => {
    const error = await read(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(`${path}: `);
    expect(error.message).toMatch(message);
  });

  test("is held to the pipeline's limits, at the first line over", async () => {
    const { events, kinds } = eventLimits;
    await expect(read(`date,kind\n${'2024-01-31,fomc\n'.repeat(2 * events)}`)).rejects.toThrow(
      `line ${events + 2}: over the limit of ${events} events`,
    );
    const rows = Array.from({ length: 2 * kinds }, (_, index) => `2024-01-31,k${index}\n`);
    await expect(read(`date,kind\n${rows.join('')}`)).rejects.toThrow(
      `line ${kinds + 2}: "k${kinds}" is over the limit`,
    );
  });

  test('leaves standard input to the rates', async () => {
    await expect(readEvents('-')).rejects.toThrow('events must come from a file');
  });

  test.skipIf(!hasData)('holds the FOMC decisions', async () => {
    const events = await readEvents(dataFile('fomc-decisions.csv'));
    expect(events).toContainEqual({ time: Date.UTC(2015, 11, 16), kind: 'fomc' });
  });
});
