import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { readSample } from '../read-sample.ts';

async function times(cells: string[], options = {}, header = 'date') {
  const { lines, rejects } = await readSample(
    [`${header};A`, ...cells.map((cell) => `${cell};1`)].join('\n'),
    options,
  );
  expect(rejects).toEqual([]);
  return lines.map((line) => line.split(' ')[1]);
}

describe('spellings', () => {
  test.each([
    ...[
      '2024-03-14',
      '2024/3/14',
      '2024.03.14',
      '20240314',
      '14/03/2024',
      '3/14/2024',
      '14.3.2024',
      '14-03-2024',
      '14 Mar 2024',
      '14-MAR-24',
      '14MAR2024',
      'March 14, 2024',
      'Thu, Mar 14th 2024',
      '2024 Mar 14',
      '14. März 2024',
      '14 mars 2024',
      '2024年3月14日',
      '45365',
      '1710374400',
      '1710374400000',
      '1710374400000000',
      '1710374400000000000',
    ].map((text) => [text, '2024-03-14']),
    ...['2024-04', '2024M04', '04/2024', 'Apr 2024', 'Apr-24', '202404', '2024Q2', '2024-Q2', 'Q2 2024'].map(
      (text) => [text, '2024-04-01'],
    ),
    ...[
      '2024-03-14T14:30:00Z',
      '2024-03-14 14:30',
      '2024-03-14 14:30:00 UTC',
      '2024-03-14 09:30:00-05:00',
      '2024-03-14T20:00+0530',
      '3/14/2024 2:30 PM',
      '20240314T143000Z',
      '20240314-14:30:00',
      '20240314143000',
      'Thu, 14 Mar 2024 14:30:00 GMT',
      '45365.604166666664',
    ].map((text) => [text, '2024-03-14T14:30']),
    ['2024-03-14 14:30:05.123456789', '2024-03-14T14:30:05.123'],
    ['3/14/2024 12:05 AM', '2024-03-14T00:05'],
    ['1710426605.25', '2024-03-14T14:30:05.250'],
    ['-315619200', '1960-01-01'],
    ['1999', '1999-01-01'],
  ])('%s', async (text, expected) => {
    expect(await times([text])).toEqual([expected]);
  });

  test('separate columns', async () => {
    expect(await times(['14/03/2024;9:30:01'], {}, 'Date;Time')).toEqual(['2024-03-14T09:30:01']);
    expect(await times(['2024-03-14 00:00:00;09:30'], {}, 'Date;Time')).toEqual(['2024-03-14T09:30']);
    expect(await times(['20240314;093001'], {}, '<DATE>;<TIME>')).toEqual(['2024-03-14T09:30:01']);
    expect(await times(['1959;3'], {}, 'year;quarter')).toEqual(['1959-07-01']);
    expect(await times(['1973;152'], { dateColumn: ['1', '2'], dateFormat: 'yyyy o' }, 'a;b')).toEqual([
      '1973-06-01',
    ]);
  });

  test('seconds from midnight beside a date are not taken for dates', async () => {
    const rows = Array.from({ length: 20 }, (_, index) => `2024-03-14;${34_200 + 7 * index}`);
    await expect(times(rows, {}, 'date;time')).rejects.toThrow('many rows share each date');
  });

  test('two-digit years run on across the century', async () => {
    expect(await times(['31-Dec-54', '31-Dec-99', '03-Jan-00'])).toEqual([
      '1954-12-31',
      '1999-12-31',
      '2000-01-03',
    ]);
  });

  const formats = [
    'yyyy-MM-dd',
    'dd/MM/yyyy',
    'M/d/yyyy',
    'dd.MM.yy',
    'M/d/yy',
    'yy/MM/dd',
    'd MMM yy',
    'MMMM d, yyyy',
    'yyyyMMdd',
  ];
  const clocks = ['', ' HH:mm', ' H:mm:ss', ' h:mm:ss a', ' HH:mm:ss.SSS', ' HH:mm:ssZZ'];

  test('what Luxon writes is read back, or refused as ambiguous; never misread', async () => {
    const start = fc.integer({ min: -5000, max: 19_000 });
    const step = fc.constantFrom(7, 61, 1440, 7 * 1440);
    let read = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...formats),
        fc.constantFrom(...clocks),
        start,
        step,
        fc.boolean(),
        async (format, clock, day, minutes, reverse) => {
          const spacing = 60_000 * (clock ? minutes : Math.max(minutes, 1440));
          const expected = Array.from({ length: 45 }, (_, index) => day * 864e5 + index * spacing);
          const zone = clock.includes('ZZ') ? 'Asia/Kolkata' : 'utc';
          const rows = expected.map(
            (time) => `${DateTime.fromMillis(time, { zone, locale: 'en-US' }).toFormat(format + clock)};1`,
          );
          const outcome = await readSample(['t;A', ...(reverse ? rows.reverse() : rows)].join('\n')).catch(
            (error: Error) => error,
          );
          if (outcome instanceof Error)
            return void expect(outcome.message).toMatch(/ambiguous.*--date-order/);
          expect(outcome.ticks.map(({ time }) => time)).toEqual(expected);
          read++;
        },
      ),
      { seed: 1, numRuns: 400 },
    );
    expect(read).toBeGreaterThan(320);
  });
});

describe('day or month first', () => {
  test('one date settles the column', async () => {
    expect(await times(['01/02/2024', '13/02/2024'])).toEqual(['2024-02-01', '2024-02-13']);
    expect(await times(['01/02/2024', '01/13/2024'])).toEqual(['2024-01-02', '2024-01-13']);
  });

  test('however far down it is', async () => {
    const rows = [...Array.from({ length: 70_000 }, () => '01/02/2024 10:00'), '13/02/2024 10:00'];
    expect((await times(rows))[0]).toBe('2024-02-01T10:00');
  });

  test('an ambiguous column needs the option', async () => {
    const monthly = ['01/01/2024', '01/02/2024', '01/03/2024'];
    await expect(times(monthly)).rejects.toThrow('give --date-order dmy or mdy');
    expect(await times(monthly, { dateOrder: 'dmy' })).toEqual(['2024-01-01', '2024-02-01', '2024-03-01']);
  });

  test('a column in both orders stops', async () => {
    await expect(times(['13/02/2024', '14/02/2024', '02/15/2024'])).rejects.toThrow(
      'line 4: "02/15/2024" has its day and month',
    );
  });
});

describe('--timezone', () => {
  const timezone = 'America/New_York';

  test('moves local times, and leaves dates, offsets and epochs', async () => {
    expect(await times(['2024-01-15 09:30', '2024-07-15 09:30'], { timezone })).toEqual([
      '2024-01-15T14:30',
      '2024-07-15T13:30',
    ]);
    for (const text of ['2024-03-14', '2024-03-14T00:00Z', '1710374400', '45365']) {
      expect(await times([text], { timezone })).toEqual(['2024-03-14']);
    }
  });

  test('is needed for an abbreviation', async () => {
    await expect(times(['2024-01-15 09:30 EST'])).rejects.toThrow('--timezone');
    expect(await times(['2024-01-15 09:30 EST'], { timezone })).toEqual(['2024-01-15T14:30']);
  });

  test.each(
    [1, 30, 60].flatMap((minutes) => ['2024-11-03', '2024-03-10'].map((day) => [minutes, day] as const)),
  )('keeps ticks every %i minutes in order when the clocks change on %s', async (minutes, day) => {
    const expected = Array.from(
      { length: 600 / minutes },
      (_, index) => Date.parse(day) + index * minutes * 60_000,
    );
    const rows = expected.map(
      (time) => `${DateTime.fromMillis(time, { zone: timezone }).toFormat('yyyy-MM-dd HH:mm')},1`,
    );
    for (const written of [rows, rows.toReversed()]) {
      const { ticks } = await readSample(['time,A', ...written].join('\n'), { timezone });
      expect(ticks.map(({ time }) => time)).toEqual(expected);
    }
  });
});

describe('dates that could be taken for others', () => {
  const years = (first: number, last: number) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const short = (year: number) => `15-Jun-${String(year).slice(2)}`;

  test.each([
    [1934, 2025],
    [1920, 1959],
    [1954, 1960],
    [2031, 2040],
  ])('two-digit years from %i to %i, in any order', async (first, last) => {
    const all = years(first, last);
    const shuffled = [...all.filter((year) => year % 2), ...all.filter((year) => year % 2 === 0)];
    for (const written of [all, all.toReversed(), shuffled])
      expect(await times(written.map(short), { dateOrder: 'dmy' })).toEqual(
        all.map((year) => `${year}-06-15`),
      );
  });

  test.each([
    ['dd/MM/yy', '31/02/24'],
    ['dd-MMM-yy', '31-Feb-24'],
  ])('one impossible date does not turn %s round', async (format, slip) => {
    const days = Array.from({ length: 70 }, (_, day) =>
      DateTime.utc(2024, { locale: 'en-US' }).plus({ day }),
    );
    const rows = days.map((day) => day.toFormat(format)).toSpliced(60, 0, slip);
    const { ticks, rejects } = await readSample(['date;A', ...rows.map((row) => `${row};1`)].join('\n'));
    expect(ticks.map(({ time }) => time)).toEqual(days.map((day) => day.toMillis()));
    expect(rejects).toMatchObject([{ reason: 'bad-time' }]);
  });

  test('a year before the name of the month', async () => {
    expect(await times(['24-Jan-29', '24-Jan-30', '24-Feb-01', '24-Feb-02'])).toEqual([
      '2024-01-29',
      '2024-01-30',
      '2024-02-01',
      '2024-02-02',
    ]);
  });

  test('days stamped with local midnight keep their date, and Monday is a weekday', async () => {
    const days = ['2024-03-11', '2024-03-12', '2024-03-13'];
    expect(
      await times(
        days.map((day) => `${day} 00:00:00+09:00`),
        { weekdays: true },
      ),
    ).toEqual(days);
  });

  test('days from 1970, as R and pandas count them', async () => {
    await expect(times(['19724', '19725'])).rejects.toThrow('--date-format excel or epoch-d');
    expect(await times(['19724'], { dateFormat: 'epoch-d' })).toEqual(['2024-01-02']);
  });

  test('what cannot be placed is refused', async () => {
    await expect(times(years(1919, 2025).map(short))).rejects.toThrow('span a century');
    await expect(times(['010224', '010324', '010424'])).rejects.toThrow('--date-format');
    await expect(times(['03-14'], { dateFormat: 'MM-dd' })).rejects.toThrow('include the year');
  });
});
