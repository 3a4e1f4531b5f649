import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSample } from '../read-sample.ts';

const day = (index) => new Date(Date.UTC(2023, 4, 1 + index)).toISOString().slice(0, 10);
const lines = async (...args) => (await readSample(...args)).lines;
const inAnyOrder = (rows, check) =>
  fc.assert(fc.asyncProperty(fc.shuffledSubarray(rows, { minLength: rows.length }), check), {
    seed: 1,
    numRuns: 15,
  });

describe('the latest vintage comes last, in any order of rows', () => {
  const prints = Array.from({ length: 12 }, (_, date) =>
    [0, 1, 2].slice(0, 1 + (date % 3)).map((revision) => ({ date, revision })),
  ).flat();
  const value = ({ revision }) => 4.5 + revision / 4;
  const stamp = ({ date, revision }) => day(date + 1 + 6 * revision);
  const latest = (symbol) => prints.map(({ date }) => [`${symbol} ${day(date)}`, 4.5 + (date % 3) / 4]);

  test.each([
    ['vintage_date,date,A', (row) => [`${stamp(row)},${day(row.date)},${value(row)}`]],
    ['Stand,Päivä,A', (row) => [`${stamp(row)},${day(row.date)},${value(row)}`]],
    ['date,A,revision', (row) => [`${day(row.date)},${value(row)},${row.revision}`]],
    [
      'date,Reihe,value,Stand',
      (row) => ['A', 'B'].map((name) => `${day(row.date)},${name},${value(row)},${stamp(row)}T08:00Z`),
    ],
  ])('%s', (header, rowsOf) =>
    inAnyOrder(prints.flatMap(rowsOf), async (rows) => {
      const { ticks } = await readSample([header, ...rows].join('\n'), { symbol: 'A' });
      const found = ticks.map(({ symbol, time, rate }) => [
        `${symbol} ${new Date(time).toISOString().slice(0, 10)}`,
        rate,
      ]);
      expect([...new Map(found)]).toEqual([...new Map(latest('A'))]);
    }),
  );

  test('but maturities are no vintages', async () => {
    const rows = prints.flatMap(({ date }) =>
      [400, 800].map((term) => `${day(date)},${day(term)},${term / 160}`),
    );
    await expect(readSample(['date,Vencimento,Taxa', ...rows].join('\n'))).rejects.toThrow('--symbol-column');
  });
});

describe('a blank side of a quote is unchanged', () => {
  const quotes = [
    [null, 5],
    [4, 5],
    [null, 6],
    [5, null],
    [null, null],
    [null, 7],
  ];
  const time = (index) => `2023-05-01T10:0${index}:00Z`;
  const rows = quotes.map(([bid, ask], index) => `${time(index)},${bid ?? ''},${ask ?? ''}`);

  test.each([
    ['oldest first', ['time,bid,ask', ...rows]],
    ['newest first', ['time,bid,ask', ...rows.toReversed()]],
  ])('%s', async (_, text) => {
    const { ticks, rejects } = await readSample(text.join('\n'));
    expect(ticks.map(({ rate }) => rate)).toEqual([4.5, 5, 5.5, 6]);
    expect(rejects.map(({ reason }) => reason)).toEqual(['missing', 'missing']);
  });

  test('ticks keep their sides for the pipeline, also newest first and under --futures', async () => {
    const records = [{ bid: 95, ask: 96 }, { ask: 97 }].map((sides, index) =>
      JSON.stringify({ symbol: 'A', time: time(index), ...sides }),
    );
    const { ticks } = await readSample(records.reverse().join('\n'), { futures: true });
    expect(ticks.map(({ quote }) => quote)).toEqual([{ bid: 5, ask: 4 }, { ask: 3 }]);
  });

  test('for its own symbol, and a spoilt side is no blank', async () => {
    const text = `time,symbol,bid,ask\n${time(0)},A,4,5\n${time(1)},B,1,2\n${time(2)},A,,6\n${time(3)},A,x,7\n`;
    const { ticks, rejects } = await readSample(text);
    expect([ticks.map(({ rate }) => rate), rejects[0].reason]).toEqual([[4.5, 1.5, 5], 'bad-rate']);
  });
});

describe('tables side by side each have their own dates', () => {
  const EXPECTED = [
    'A 2023-05-13 4.1',
    'B 2023-05-13 2.1',
    'A 2023-05-14 4.2',
    'B 2023-05-15 2.2',
    'B 2023-05-16 2.3',
  ];
  const table = (header, row) =>
    [
      header,
      row(day(12), 4.1, day(12), 2.1),
      row(day(13), 4.2, day(14), 2.2),
      row('', '', day(15), 2.3),
    ].join('\n');

  test.each([
    ['Date,A,Date,B', (...cells) => cells.join()],
    ['Päivä,A,,Päivä,B', (a, b, c, d) => [a || '#N/A', b || '#N/A', '', c, d].join()],
    ['A,Date,B,Date', (a, b, c, d) => [b, a, d, c].join()],
    ['Date,A,Date,B\n-,%,-,%', (...cells) => cells.join()],
    ['A,,B,', (...cells) => cells.join()],
  ])('%s', async (header, row) => {
    const { lines, rejects } = await readSample(table(header, row));
    expect([lines, rejects]).toEqual([EXPECTED, []]);
  });

  test('also when one is chosen', async () => {
    expect(
      await lines(
        table('Date,A,Date,B', (...cells) => cells.join()),
        { column: 'A' },
      ),
    ).toEqual([EXPECTED[0], EXPECTED[2]]);
  });
});

test.each([
  '20230501 093015250',
  '20230501093015250',
  '20230501T093015250000Z',
  '2023-05-01 093015.25',
  '20230501,093015250',
])('the compact time %s', async (time) => {
  expect(await lines(`date,${time.includes(',') ? 'time,' : ''}A\n${time},4.5\n`)).toEqual([
    'A 2023-05-01T09:30:15.250 4.5',
  ]);
});

test.each(['45047,09:30', '45047,0.395833333'])('the serial date and time %s', async (time) => {
  expect(await lines(`Date,Time,A\n${time},4.5\n`)).toEqual(['A 2023-05-01T09:30 4.5']);
});

test("a footer's zone is not the table's", async () => {
  const text = 'date,A\n2023-05-01,4.5\n2023-05-02,4.6\n';
  for (const footer of ['Erstellt am 03.05.2023 18:00 MESZ', '2023-05-03 18:00 CET'])
    expect(await lines(`${text}${footer}\n`)).toHaveLength(2);
});

describe('labels', () => {
  const labelsOf = async (text, options = {}) => {
    const labels = {};
    await readSample(text, options, { onLabel: (symbol, label) => (labels[symbol] = label) });
    return labels;
  };
  const BODY = '2023-05-01,4.5,3.5\n2023-05-02,4.6,3.6\n';
  const WIDE = `Kuvaus,Bonds at 1-year term,Bonds at 10-year term\nUnit,Per cent,Per cent\nDate,X1,X2\n${BODY}`;

  test.each([
    WIDE,
    `id,label\nX1,Bonds at 1-year term\nX2,Bonds at 10-year term\n\ndate,X1,X2\n${BODY}`,
    'date,symbol,Kuvaus,value\n2023-05-01,X1,Bonds at 1-year term,4\n2023-05-01,X2,Bonds at 10-year term,3\n',
  ])('are found in layout %#', async (text) => {
    expect(await labelsOf(text)).toEqual({ X1: 'Bonds at 1-year term', X2: 'Bonds at 10-year term' });
  });

  test('are not sources or remarks', async () => {
    expect(await labelsOf('Source,The central bank\nMade by,Some person\ndate,A\n2023-05-01,4\n')).toEqual(
      {},
    );
  });

  test('choose a column, and stand in the opening line', async () => {
    const { lines, understood } = await readSample(WIDE, { column: '10-year' });
    expect(lines[0]).toBe('X2 2023-05-01 3.5');
    expect(understood).toContain('("X2": Bonds at 10-year term)');
    await expect(readSample(WIDE, { column: 'bonds' })).rejects.toThrow('could be any of "X1", "X2"');
  });
});

test('under --futures, a change in the column of contracts is a roll, in time order', async () => {
  const rows = Array.from(
    { length: 30 },
    (_, index) => `${day(index)},${index < 12 ? 'FEIM3' : 'FEIU3'},${95 - index},96.${index}5`,
  );
  const rolls = [];
  const onRoll = (roll) => rolls.push(roll);
  await readSample(
    ['date,Sopimus,Days to expiry,Hinta', ...rows.reverse()].join('\n'),
    { futures: true },
    { onRoll },
  );
  expect(rolls).toEqual([{ symbol: 'Hinta', time: Date.parse(day(12)) }]);
});

test('under --futures, contracts that follow each other are one series, and those that overlap are several', async () => {
  const symbolsOf = async (overlap, options) => {
    const rows = Array.from(
      { length: 30 },
      (_, at) => `${day(at < 12 ? at : at - overlap)},${at < 12 ? 'ERM3' : 'ERU3'},96.${at}5`,
    );
    const { ticks } = await readSample(['date,contract,close', ...rows].join('\n'), {
      futures: true,
      ...options,
    });
    return [...new Set(ticks.map(({ symbol }) => symbol))];
  };
  expect(await symbolsOf(0)).toEqual(['close']);
  expect(await symbolsOf(0, { symbol: 'eru3' })).toEqual(['ERU3']);
  expect(await symbolsOf(3)).toEqual(['ERM3', 'ERU3']);
});
