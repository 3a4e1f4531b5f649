import { describe, expect, test } from 'vitest';
import { readSample } from '../read-sample.ts';

const SOFR = ['SOFR 2024-03-13 5.31', 'SOFR 2024-03-14 -0.25', 'SOFR 2024-03-15 5'];
const BODY = '2024-03-13,5.31\n2024-03-14,-0.25\n2024-03-15,5\n';
const CLEAN = `Date,SOFR\n${BODY}`;

describe('one series, as people save it', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      'Windows line ends and a byte-order mark': `\ufeff"Date",SOFR\n${BODY}`.replaceAll('\n', '\r\n'),
      'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
      'no final line end': CLEAN.trim(),
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', '|'),
      'aligned with spaces': CLEAN.replaceAll(',', '    ').replace(/^/gm, '  '),
      'a Markdown table': '| Date | SOFR |\n|---|---|\n' + BODY.replace(/(.+),(.+)/g, '| $1 | $2 |'),
      'semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      'quoted decimal commas': CLEAN.replace(/,(.*)\.(.*)/g, ',"$1,$2"'),
      'quotes after spaces': CLEAN.replace(/(.+),(.+)/g, '"$1", "$2"'),
      'percent signs': `Date,SOFR\n${BODY.replaceAll('\n', ' %\n')}`,
      'a typographic minus': CLEAN.replace('-0.25', '−0.25'),
      'accounting brackets': CLEAN.replace('-0.25', '(0.25)'),
      'empty rows': `\n,\n${CLEAN.replaceAll('\n', '\n\n,\n')}`,
      'a title that holds a date': `Rates as of 2024-03-15\n2024-03-15\nExported,2024-03-16\n\n${CLEAN}`,
      'a title that holds numbers': `Table,12\n2024,\n${CLEAN}`,
      'a title over several lines': `"Rates\nof interest",\n${CLEAN}`,
      'a title with a stray quote': `"Rates, daily\n${CLEAN}`,
      'a row of units': `Date,SOFR\n,% p.a.\n${BODY}`,
      'a commented header': `# daily fixings\n# Date,SOFR\n${BODY}`,
      'a date column in another language': `Taulukko,korot\nPäivä,SOFR\n${BODY}`,
      footers: `${CLEAN}\nAverage,3.35\nSource: the bank, 2024\n1) Provisional figures are marked.\n`,
      'a repeated header': CLEAN.replace('2024-03-15', 'Date,SOFR\n2024-03-15'),
      'the rate first': CLEAN.replace(/(.+),(.+)/g, '$2,$1'),
      "pandas' index": ',Date,SOFR\n0,2024-03-13,5.31\n1,2024-03-14,-0.25\n2,2024-03-15,5\n',
      'an unnamed date column': `,SOFR\n${BODY}`,
      "R's row names": '"Date" "SOFR"\n"1" 2024-03-13 5.31\n"2" 2024-03-14 -0.25\n"3" 2024-03-15 5\n',
      "R's dates as row names": `SOFR\n${BODY}`,
      'a separator ending each row of data': `Date,SOFR\n${BODY.replaceAll('\n', ',\n')}`,
      'newest first': 'Date,SOFR\n2024-03-15,5\n2024-03-14,-0.25\n2024-03-13,5.31\n',
      unsorted: 'Date,SOFR\n2024-03-14,-0.25\n2024-03-15,5\n2024-03-13,5.31\n',
      'year, month and day columns': 'Year,Month,Day,SOFR\n2024,3,13,5.31\n2024,3,14,-0.25\n2024,3,15,5\n',
      'a second date': `Maturity Date,Trade Date,SOFR\n${BODY.replace(/^2024(.{6})/gm, '2025$1,2024$1')}`,
      'volume and flags': `Date,SOFR,Volume ($bn),SOFR_FLAGS,Note\n${BODY.replaceAll('\n', ',1800,1,ok\n')}`,
    }),
  )('%s', async (_, text) => {
    const { lines, rejects } = await readSample(text);
    expect(lines).toEqual(SOFR);
    expect(rejects).toEqual([]);
  });

  test('no header', async () => {
    expect((await readSample(BODY)).lines).toEqual(SOFR.map((line) => line.replace('SOFR', 'column 2')));
  });

  test.each(['', '.', 'ND', 'n/a', 'NA', '#N/A', 'NaN', 'null', '-', '..', '-999'])(
    '"%s" is missing',
    async (marker) => {
      const { lines, rejects } = await readSample(`Date,SOFR\n2024-03-12,${marker}\n${BODY}`);
      expect(lines).toEqual(SOFR);
      expect(rejects).toMatchObject([
        { reason: 'missing', origin: { position: 2 }, input: `2024-03-12,${marker}` },
      ]);
    },
  );
});

// The figures are made up; the layouts follow each publisher's download.
describe("publishers' layouts", () => {
  test('Reserve Bank of Australia', async () => {
    const { lines } = await readSample(
      [
        'F1 INTEREST RATES AND YIELDS – MONEY MARKET',
        'Title,Cash Rate Target,Change in the Cash Rate Target,Interbank Overnight Cash Rate,Volume of Cash Market Transactions,Total Return Index',
        'Description,Cash Rate Target on date,Change on date,"Interbank rate, on date",Volume on date,Total Return Index',
        'Frequency,Daily,as announced,Daily,Daily,Daily',
        'Type,Original,Original,Original,Original,Original',
        'Units,Per cent,Per cent,Per cent,$m,Index 04-Jan-2011=100',
        '',
        '',
        'Source,RBA,RBA,RBA,RBA,RBA',
        'Publication date,06-Jan-2011,06-Jan-2011,06-Jan-2011,06-Jan-2011,06-Jan-2011',
        'Series ID,FIRMMCRTD,FIRMMCCRT,FIRMMCRID,FIRMMCRIV,FIRMMCTRI',
        '04-Jan-2011,4.75,,4.74,4210,100.00',
        '05-Jan-2011,4.50,-0.25,4.51,3977,100.01',
        '06-Jan-2011,4.50',
        '07-Jan-2011',
      ].join('\r\n') + '\r\n',
    );
    expect(lines).toEqual([
      'FIRMMCRTD 2011-01-04 4.75',
      'FIRMMCRID 2011-01-04 4.74',
      'FIRMMCRTD 2011-01-05 4.5',
      'FIRMMCRID 2011-01-05 4.51',
      'FIRMMCRTD 2011-01-06 4.5',
    ]);
  });

  test("Japan's Ministry of Finance, in English", async () => {
    const text =
      'Interest Rate,,(Unit : %)\nDate,1Y,40Y\n1974/9/24,10.327,-\n2024/3/1,0.07,2.01\n,,\n"  *If you cannot download the latest data, clear the cache.",,\n';
    expect((await readSample(text)).lines).toEqual([
      '1Y 1974-09-24 10.327',
      '1Y 2024-03-01 0.07',
      '40Y 2024-03-01 2.01',
    ]);
  });

  test("Japan's Ministry of Finance, in Shift JIS with era years", async () => {
    const header = Buffer.from('8aee8f8093fa2c31944e0a', 'hex'); // 基準日,1年
    const bytes = Buffer.concat([header, Buffer.from('S64.1.6,4.1\nH1.1.9,4.2\nR1.5.7,-0.16\n')]);
    expect((await readSample(bytes)).understood).toContain('--encoding');
    expect((await readSample(bytes, { encoding: 'shift_jis' })).lines).toEqual([
      '1年 1989-01-06 4.1',
      '1年 1989-01-09 4.2',
      '1年 2019-05-07 -0.16',
    ]);
  });

  test('Banque de France', async () => {
    const text = [
      'Titre :;Taux indicatif des bons du Trésor à 1 mois;Taux indicatif des OAT à 10 ans',
      'Code série :;FM.D.FR.EUR.1M;FM.D.FR.EUR.10Y',
      'Unité :;Pourcentage (PC);Pourcentage (PC)',
      'Magnitude :;Unités (0);Unités (0)',
      "Méthode d'observation :;Fin de période (E);Fin de période (E)",
      'Source :;Banque de France (FR2);Banque de France (FR2)',
      '13/03/2024;3,812;2,790',
      '12/03/2024;-;2,771',
    ].join('\n');
    expect((await readSample(Buffer.from(text, 'latin1'))).lines).toEqual([
      'FM.D.FR.EUR.10Y 2024-03-12 2.771',
      'FM.D.FR.EUR.1M 2024-03-13 3.812',
      'FM.D.FR.EUR.10Y 2024-03-13 2.79',
    ]);
  });

  test('Yahoo', async () => {
    const text =
      'Date,Open,High,Low,Close,Adj Close,Volume\n2024-03-13,4.1,4.3,4.0,4.2,4.21,0\n2024-03-14,null,null,null,null,null,null\n';
    expect((await readSample(text)).lines).toEqual(['Close 2024-03-13 4.2']);
  });

  test('Yahoo through pandas, with two tickers', async () => {
    const text =
      'Price,Close,Close,High,High,Volume,Volume\nTicker,^IRX,^TNX,^IRX,^TNX,^IRX,^TNX\nDate,,,,,,\n2024-03-13,5.2,4.1,5.3,4.2,0,0\n';
    expect((await readSample(text)).lines).toEqual(['^IRX 2024-03-13 5.2', '^TNX 2024-03-13 4.1']);
  });

  test('SDMX', async () => {
    const text =
      'KEY,FREQ,TIME_PERIOD,OBS_VALUE,OBS_STATUS,DECIMALS,UNIT_MULT\nEST.B.WT,B,2024-03-13,3.9,A,3,0\nEST.B.WT,B,2024-03-14,3.91,A,3,0\n';
    expect((await readSample(text)).lines).toEqual(['EST.B.WT 2024-03-13 3.9', 'EST.B.WT 2024-03-14 3.91']);
  });
});

describe('which columns are series', () => {
  const row = async (header: string, cells: string, options = {}) =>
    (await readSample(`date,${header}\n2024-03-13,${cells}\n`, options)).lines.map((line) =>
      line.replace(' 2024-03-13', ''),
    );

  test.each([
    ['bid,ask,bid_size,ask_size', '4,5,10,20', ['mid 4.5']],
    ['US2Y Bid,US2Y Ask,DE2Y Bid,DE2Y Offer', '4,5,2,3', ['US2Y 4.5', 'DE2Y 2.5']],
    ['symbol,rate,bid,ask', 'A,4.1,4,5', ['A 4.1']],
    ['Price,Open,High,Low,Change %', '4.1,4,5,3,1.2%', ['Price 4.1']],
    ['PX_LAST,PX_OPEN,PX_HIGH', '4.1,4,5', ['PX_LAST 4.1']],
    ['Investment Grade,High Yield', '5,8', ['Investment Grade 5', 'High Yield 8']],
    ['Volume-weighted rate,99th percentile', '5,6', ['Volume-weighted rate 5']],
    ['cusip,price,yield', '912828XG0,99.5,4.2', ['912828XG0 4.2']],
    ['1,2,10', '5,4,3', ['1 5', '2 4', '10 3']],
    ['1 Year,10 Year,30 Day', '5,4,3', ['1 Year 5', '10 Year 4', '30 Day 3']],
    ['currency,2Y,10Y', 'USD,5,4', ['2Y 5', '10Y 4']],
    ['symbol,2Y,10Y', 'USD,5,4', ['USD 2Y 5', 'USD 10Y 4']],
    ['A,A', '5,4', ['A 5', 'A (column 3) 4']],
  ])('%s', async (header, cells, expected) => {
    expect(await row(header, cells)).toEqual(expected);
  });

  test('tenors below a title are names, and a steady rise in basis points is no row number', async () => {
    const rows = Array.from({ length: 12 }, (_, index) => `2024-03-${10 + index},${500 + index}`);
    const { lines } = await readSample(['Spot curve', ',Maturity', 'years:,0.5', '', ...rows].join('\n'));
    expect(lines[0]).toBe('0.5 2024-03-10 500');
  });

  test('options choose columns and symbols', async () => {
    expect(await row('DGS1,DGS10,Volume', '5,4,9', { column: ['dgs1', '4'] })).toEqual([
      'DGS1 5',
      'Volume 9',
    ]);
    expect(await row('Daily rate IUDSOIA,B', '5,4', { column: 'IUDSOIA' })).toEqual(['Daily rate IUDSOIA 5']);
    expect(await row('A,B', '5,4', { symbol: 'b' })).toEqual(['B 4']);
    expect(await row('desk,rate', 'X,4', { symbolColumn: 'desk' })).toEqual(['X 4']);
    expect(await row('symbol,rate', 'X,4', { symbolColumn: 'none' })).toEqual(['rate 4']);
    expect(await row('SR3', '94.69', { futures: true })).toEqual(['SR3 5.31']);
    await expect(row('DGS10', '4', { column: 'DGS1' })).rejects.toThrow(
      'no column "DGS1" for --column; the columns are "date", "DGS10"',
    );
    await expect(row('A', '4', { symbol: 'B' })).rejects.toThrow('no symbol "B"; the symbols are "A"');
  });

  test('columns that tell apart the rows of one date make the symbol', async () => {
    const rows = ['13', '14'].flatMap((day) =>
      ['US,2', 'US,10', 'DE,2', 'DE,10'].map((key) => `2024-03-${day},${key},bank,4`),
    );
    const { lines } = await readSample(['date,land,maturity,from,value', ...rows].join('\n'));
    expect(lines.slice(0, 4)).toEqual(
      ['US 2', 'US 10', 'DE 2', 'DE 10'].map((symbol) => `${symbol} 2024-03-13 4`),
    );
  });

  test("a tick's side is no symbol, though ticks share times", async () => {
    const rows = Array.from(
      { length: 60 },
      (_, index) =>
        `2024-03-13T10:00:${10 + Math.floor(index / 3)}Z,${index % 2 ? 'buy' : 'sell'},4.${index}`,
    );
    const { ticks } = await readSample(['time,side,rate', ...rows].join('\n'));
    expect(new Set(ticks.map(({ symbol }) => symbol))).toEqual(new Set(['rate']));
  });

  test('covariates are attached, null where missing, and are no series', async () => {
    const { ticks } = await readSample(
      'date,A,vix\n2024-03-13,5,"1,200"\n2024-03-14,4,.\n',
      {},
      { covariates: ['VIX'] },
    );
    expect(ticks.map(({ symbol, covariates }) => [symbol, covariates])).toEqual([
      ['A', { VIX: 1200 }],
      ['A', { VIX: null }],
    ]);
  });

  test('a column that is empty for the first megabyte is still a series', async () => {
    const rows = Array.from(
      { length: 60_000 },
      (_, index) => `${1.7e9 + index},4.123456,${index < 59_999 ? '' : 3}`,
    );
    expect((await readSample(['time,A,B', ...rows].join('\n'))).ticks.at(-1)).toMatchObject({
      symbol: 'B',
      rate: 3,
    });
  });
});

describe('bad rows', () => {
  test.each([
    ['2024-02-30,5', 'bad-time'],
    ['oops,5', 'bad-time'],
    ['13/03/2024x,5', 'bad-time'],
    ['2024-03-13,abc', 'bad-rate'],
    ['2024-03-13,1e999', 'bad-rate'],
    ['2024-03-13,0x10', 'bad-rate'],
    ['2024-03-13,"5,310"', 'bad-rate'],
    ['2024-03-13,5,31', 'unreadable'],
    ['2024-03-13', 'unreadable'],
    ['2024-03-13,"5', 'unreadable'],
    ['garbage', 'unreadable'],
  ])('%s is counted as %s, with its line, and the rest goes on', async (row, reason) => {
    const { lines, rejects } = await readSample(CLEAN.replace('2024-03-14', `\n${row}\n2024-03-14`));
    expect(lines).toEqual(SOFR);
    expect(rejects).toMatchObject([{ reason, input: row, origin: { position: 4 } }]);
  });

  test('a bad first row is not taken for the header', async () => {
    const { lines, rejects } = await readSample(`Date,SOFR\n2024-13-45,5\n${BODY}`);
    expect(lines).toEqual(SOFR);
    expect(rejects).toMatchObject([{ reason: 'bad-time', origin: { position: 2 } }]);
  });

  test('line numbers count the lines inside a quoted cell', async () => {
    const { ticks } = await readSample('date,A,note\n2024-03-13,5,"one\ntwo"\n2024-03-14,4,\n');
    expect(ticks.map(({ origin }) => origin?.position)).toEqual([2, 4]);
  });
});

describe('refusals name the cause', () => {
  const days = (cells: (index: number) => string) =>
    Array.from({ length: 12 }, (_, index) => `2024-03-${10 + index},${cells(index)}`).join('\n');

  test.each([
    ['', 'it is empty'],
    ['Date,SOFR\n', 'no rows of data'],
    [Buffer.from(Array.from({ length: 999 }, (_, index) => (index * 37) % 256)), 'it is binary'],
    [Buffer.from(CLEAN, 'utf16le'), '--encoding utf-16le'],
    ['<!DOCTYPE html>\n<html><body>Access denied</body></html>\n', 'a web page'],
    ['{"A":{"1710288000000":5.31}}', 'without an array of records'],
    ['a,b\n1.5,2\n2.5,3\n', 'no date column among "a", "b"'],
    ['Date,Volume\n2024-03-13,5\n', 'no rate column among "Date", "Volume"'],
    [`${CLEAN}2024-03-1`, 'truncated: it ends in the middle of line 5'],
    [`${CLEAN}"2024-03-18","5.`, 'truncated: it ends inside a quoted cell on line 5'],
    [
      `Date,SOFR\n${days(() => '5,31')}`,
      '12 of 12 rows are unreadable; the first is line 2: 3 cells where the table has 2',
    ],
    [`Date,SOFR\n${days((index) => (index < 5 ? '5' : 'x'))}`, '7 of 12 rows are unreadable'],
    [`Date,SOFR\n${days(() => '"5,310"')}`, '"5,310" are ambiguous; give --decimal'],
    [`Date,x,y\n${days((index) => `${index % 3}.5,4.${index}`).replace(/-1\d/g, '-10')}`, '--symbol-column'],
    ['Symbol,Date,A,Date,B\nX,2024-03-13,5,2024-03-13,4\nX,2024-03-14,5,2024-03-15,4\n', 'columns 2 and 4'],
    [`Date,x,y\n${days(() => '2,4.1')}\n${days(() => '10,4.5')}`, '--symbol-column'],
    [`Date,A\n${days((index) => (index < 6 ? '5.31%' : '0.0531'))}`, 'mixes "5.31%" with "0.0531"'],
    [`${CLEAN}\nDate,EFFR\n${BODY}`, 'line 6 starts a second table'],
    [`Date,SOFR\n${'1'.repeat(5e6)}`, 'a line is over the limit'],
    [`Date${',a'.repeat(20_000)}\n${BODY}`, '20001 columns are over the limit'],
  ])('case %#', async (content, message) => {
    await expect(readSample(content)).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining(message),
    });
  });

  test('the options that they name settle them', async () => {
    expect((await readSample(Buffer.from(CLEAN, 'utf16le'), { encoding: 'utf-16le' })).lines).toEqual(SOFR);
    expect((await readSample('d,A\n2024-03-13,"5,310"\n', { decimal: 'comma' })).lines).toEqual([
      'A 2024-03-13 5.31',
    ]);
    expect((await readSample('d,A\n2024-03-13,"5,310"\n', { decimal: 'point' })).lines).toEqual([
      'A 2024-03-13 5310',
    ]);
    expect((await readSample(CLEAN.replaceAll(',', '~'), { separator: '~' })).lines).toEqual(SOFR);
    expect((await readSample(`x,SOFR\nDate,other\n${BODY}`, { headerLine: 1 })).lines).toEqual(SOFR);
  });
});

describe("vendors' names for columns", () => {
  test.each([
    ['Bid Yield,Ask Yield', '4.5,4', { mid: 4.25 }],
    ['Bid Price,Ask Price,Bid Yield,Ask Yield', '99,99.5,4.5,4', { mid: 4.25 }],
    ['Close/Last,Open,High,Low', '4,3,5,2', { 'Close/Last': 4 }],
    ['Open,High,Low,Close adjusted for splits', '3,5,2,4', { 'Close adjusted for splits': 4 }],
    ['USGG2YR Index,USSW10 Curncy,SONIA Index', '4,3,108', { 'USGG2YR Index': 4, 'USSW10 Curncy': 3 }],
    ['PX_LAST,YLD_YTM_MID', '97,4', { YLD_YTM_MID: 4 }],
  ])('%s', async (header, cells, expected) => {
    const rows = [11, 12, 13].map(
      (day) => `2024-03-${day},${day === 12 ? cells.replace(/(?<![\d.])\d+/g, '1$&') : cells}`,
    );
    const { ticks } = await readSample([`Date,${header}`, ...rows].join('\n'), { to: '2024-03-11' });
    expect(Object.fromEntries(ticks.map(({ symbol, rate }) => [symbol, rate]))).toEqual(expected);
  });
});

test('a symbol typed in another case is the same one, unless both are quoted on one day', async () => {
  const rows = ['11,sofr', '11,1m', '11,1M', '12,SOFR', '13,SOFR'].map((row) => `2024-03-${row},5`);
  const { ticks } = await readSample(['date,symbol,rate', ...rows].join('\n'));
  expect(ticks.map(({ symbol }) => symbol)).toEqual(['SOFR', '1m', '1M', 'SOFR', 'SOFR']);
});
