import { UsageError } from '@driftline/schema';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSample } from './read-sample.ts';
import { readTicks } from './read-ticks.ts';

const rates = async (...args: Parameters<typeof readSample>) =>
  (await readSample(...args)).ticks.map(({ rate }) => rate);
const day = (index: number) => new Date(Date.UTC(1900, 0, 1 + index)).toISOString().slice(0, 10);

describe('order', () => {
  test('fixings are sorted, and a correction stays after what it corrects', async () => {
    expect(await rates('d,A\n2024-03-12,1\n2024-03-14,3\n2024-03-13,2\n2024-03-14,4\n')).toEqual([
      1, 2, 3, 4,
    ]);
    expect(await rates('d,A\n2024-03-14,4\n2024-03-14,3\n2024-03-13,2\n2024-03-12,1\n')).toEqual([
      1, 2, 3, 4,
    ]);
  });

  test('a fixing out of place at the end of a long file is sorted too', async () => {
    const rows = Array.from({ length: 70_000 }, (_, index) => `${day(index + 1)},4.12345`);
    expect((await rates(['date,A', ...rows, `${day(0)},9`].join('\n')))[0]).toBe(9);
  });

  test('intraday disorder passes through unless --sort is given; newest first is reversed', async () => {
    const file = (minutes: number[]) =>
      ['t,A', ...minutes.map((minute) => `2024-03-14T10:0${minute}Z,${minute}`)].join('\n');
    expect(await rates(file([1, 3, 2, 4]))).toEqual([1, 3, 2, 4]);
    expect(await rates(file([1, 3, 2, 4]), { sort: true })).toEqual([1, 2, 3, 4]);
    expect(await rates(file([6, 5, 3, 4, 2, 1]))).toEqual([1, 2, 4, 3, 5, 6]);
  });

  test('a live feed is never put in order', async () => {
    expect(await rates('d,A\n2024-03-14,2\n2024-03-13,1\n', {}, { live: true })).toEqual([2, 1]);
  });

  test("symbols keep the file's order, also when it is newest first or starts with gaps", async () => {
    let announced: string[] = [];
    const { lines } = await readSample(
      'd,B,A\n2024-03-14,1,2\n2024-03-13,,3\n',
      {},
      { onSeries: (symbols) => (announced = symbols) },
    );
    expect(announced).toEqual(['B', 'A']);
    expect(lines).toEqual(['A 2024-03-13 3', 'B 2024-03-14 1', 'A 2024-03-14 2']);
  });
});

describe('several files', () => {
  const file = (name: string, days: number[], rate = (index: number) => index) =>
    [`date,${name}`, ...days.map((index) => `${day(index)},${rate(index)}`)].join('\n');

  test('are merged by time, across batches', async () => {
    const all = Array.from({ length: 9000 }, (_, index) => index);
    const part = (rest: number) => all.filter((index) => index % 3 === rest);
    const half = (index: number) => index / 2;
    const files = {
      a: file('rate', part(2), half),
      b: file('rate', part(0).reverse(), half),
      c: file('rate', part(1), half),
    };
    const { ticks } = await readSample(files);
    expect(ticks.map(({ rate }) => rate)).toEqual(all.map(half));
    expect(new Set(ticks.map(({ symbol }) => symbol))).toEqual(new Set(['rate']));
  });

  test('that call different series "rate" give them their own names', async () => {
    const files = { 'sofr.csv': file('rate', [1, 2]), 'effr.csv': file('rate', [1, 2], () => 7) };
    expect((await readSample(files)).ticks.map(({ symbol }) => symbol)).toEqual([
      'sofr',
      'effr',
      'sofr',
      'effr',
    ]);
  });

  test('that disagree on a column of any name keep it apart', async () => {
    const file = (rate: number) => `date,10Y\n2024-03-13,${rate}\n2024-03-14,${rate}\n`;
    const { lines } = await readSample({ 'us.csv': file(4), 'de.csv': file(2) });
    expect(lines.slice(0, 2)).toEqual(['us 10Y 2024-03-13 4', 'de 10Y 2024-03-13 2']);
  });

  test('may each hold some of the columns asked for', async () => {
    const files = { a: file('A', [1]), b: file('B', [2]) };
    expect(await rates(files, { column: ['A', 'B'] })).toEqual([1, 2]);
    await expect(rates(files, { column: ['A', 'B', 'C'] })).rejects.toThrow('no column "C"');
  });
});

test('--from and --to are inclusive, and nothing outside them is counted', async () => {
  const text =
    'd,A\n1969-12-25,.\n1969-12-26,1\n1969-12-27,2\n1969-12-28,3\n1969-12-29T23:59Z,4\n1969-12-30,5\n';
  const { ticks, rejects } = await readSample(text, { from: '1969-12-26', to: '1969-12-29', weekdays: true });
  expect([ticks.map(({ rate }) => rate), rejects]).toEqual([[1, 4], []]);
  await expect(readSample(text, { from: '1980-01-01' })).rejects.toThrow('no rates are left by --from');
});

test('one line says what was understood', async () => {
  const { understood } = await readSample(
    'Yields\nDatum;2Y;10Y;Volume\n15/03/2024;1,5;2,5;9\nx;1;1;1\n14/03/2024;1,4;2,4;8\n',
  );
  expect(understood).toBe(
    'rates.csv: 2 series ("2Y", "10Y"); 2024-03-14 to 2024-03-15; daily; 3 rows of CSV; times from "Datum"; newest first; dates day first; decimal commas; 1 title or note row skipped; 1 with errors; not taken for rates: "Volume"',
  );
});

test('a long file is read only as far as it is asked for', async () => {
  const rows = Array.from({ length: 300_000 }, (_, index) => `${1.7e12 + index},4.12345`);
  const stop = new AbortController();
  let share = 0;
  const onProgress = (done: number, total = NaN) => (share = done / total) > 0.3 && stop.abort();
  const { ticks } = await readSample(['time,A', ...rows].join('\n'), {}, { onProgress, signal: stop.signal });
  expect(share).toBeLessThan(0.5);
  expect(ticks.length).toBeGreaterThan(50_000);
});

test.each([
  ['no-such-file.csv', 'no-such-file.csv: no such file'],
  [import.meta.dirname, 'it is a folder'],
])('%s cannot be read', async (path, message) => {
  await expect(readTicks([path]).next()).rejects.toThrow(message);
});

test('any jumble gives finite ticks or a one-line refusal', async () => {
  const piece = fc.constantFrom(
    ...[
      'date',
      'time',
      'rate',
      'symbol',
      'bid',
      'ask',
      'close',
      'year',
      'month',
      '__proto__',
      '2024-03-14',
      '2024-02-30',
      '13/01/24',
      '1/2/2024',
      '10:30',
      '2024-03-14 10:30 EST',
    ],
    ...[
      '1710374400',
      '45365',
      '2024',
      '5.31',
      '5,31',
      '-1',
      '1e999',
      '.',
      '',
      ' ',
      '"',
      '""',
      '"a\nb"',
      '{',
      '[',
      ']',
      '{"a":1}',
      '[[]]',
      'null',
      '\0',
      '\u001b[2J',
      'é',
    ],
  );
  const junk = fc.array(piece, { maxLength: 5 });
  const dated = fc.tuple(fc.nat(9).map(day), fc.constantFrom('1', '2.5'), piece);
  const table = fc.tuple(
    fc.array(fc.oneof(junk, dated), { maxLength: 8 }),
    fc.constantFrom(',', ';', '\t', ' '),
  );
  const options = fc.record(
    {
      timezone: fc.constant('Europe/London'),
      headerLine: fc.nat(3),
      dateFormat: fc.constantFrom('yyyy', 'excel', 'HH a', "'"),
      column: fc.constant('2'),
    },
    { requiredKeys: [] },
  );
  let read = 0;
  await fc.assert(
    fc.asyncProperty(table, fc.oneof(fc.constant({}), options), async ([rows, separator], given) => {
      try {
        const { ticks, understood } = await readSample(
          rows.map((row) => row.join(separator)).join('\n'),
          given,
        );
        for (const { symbol, time, rate } of ticks)
          expect(symbol && Number.isInteger(time) && Number.isFinite(rate)).toBe(true);
        expect(understood).not.toMatch(/\p{Cc}/u);
        read++;
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        expect(error.message).not.toMatch(/\p{Cc}|undefined/u);
      }
    }),
    { seed: 1, numRuns: 800 },
  );
  expect(read).toBeGreaterThan(80);
});

test('the spacing that is told is that of the symbols read', async () => {
  const rows = [1, 2, 3].flatMap((step) => [`2024-03-1${step},D,5`, `2024-03-14T0${step}:00Z,H,5`]).sort();
  const file = ['time,symbol,rate', ...rows].join('\n');
  expect((await readSample(file, { symbol: 'H' })).understood).toContain('; every 1h;');
  expect((await readSample(file, { symbol: 'D' })).understood).toContain('; daily;');
  expect((await readSample(file)).understood).not.toMatch(/daily|every/);
});
