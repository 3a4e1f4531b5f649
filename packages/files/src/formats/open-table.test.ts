import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readSample } from '../read-sample.ts';
import { CsvSplitter } from './csv.ts';
import { wholeLines } from './lines.ts';

const TIMES = ['2024-03-13T14:30:01Z', '2024-03-13T14:30:02Z', '2024-03-13T14:30:03Z'];
const RATES = [5.31, 5.32, 5.33];
const EXPECTED = TIMES.map((time, index) => `A ${time.slice(0, -1)} ${RATES[index]}`);
const ticks = TIMES.map((time, index) => ({ symbol: 'A', time, rate: RATES[index] }));
const records = TIMES.map((date, index) => ({ date, A: String(RATES[index]) }));
const jsonLines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

const parquet = Buffer.from(
  parquetWriteBuffer({
    rowGroupSize: 2,
    columnData: [
      { name: 'time', data: TIMES.map((time) => new Date(time)), type: 'TIMESTAMP' },
      { name: 'A', data: RATES, type: 'FLOAT' },
      { name: 'volume', data: [1n, 2n, 3n], type: 'INT64' },
    ],
  }),
);
const workbook = await writeWorkbook([
  { sheet: 'Notes', data: [['About these rates']] },
  {
    sheet: 'Data',
    data: [
      ['Rates'],
      [],
      ['Date', 'A'],
      ...TIMES.map((time, index) => [{ value: new Date(time), format: 'yyyy-mm-dd hh:mm:ss' }, RATES[index]]),
    ],
  },
]).toBuffer();

const FORMATS = {
  'NDJSON ticks': jsonLines(ticks),
  'NDJSON arrays of ticks': jsonLines([ticks.slice(0, 2), ticks.slice(2)]),
  'NDJSON rows': jsonLines(records),
  'a JSON array of ticks': JSON.stringify(ticks),
  'an indented JSON array': JSON.stringify(ticks, null, 2),
  'a JSON array with a record on each line': `[${ticks.map((tick) => JSON.stringify(tick)).join(',\n')}\n]`,
  'a JSON array of rows': JSON.stringify(records),
  'a JSON array of arrays': JSON.stringify([['time', 'A'], ...records.map(Object.values)]),
  'JSON rows inside an object': JSON.stringify({ count: 3, observations: records }),
  'JSON rows of wrapped values': JSON.stringify(records.map(({ date, A }) => ({ d: date, A: { v: A } }))),
  'gzipped CSV': gzipSync(Papa.unparse(records)),
  Parquet: parquet,
  'Parquet with a date and a time of day': Buffer.from(
    parquetWriteBuffer({
      columnData: [
        { name: 'date', data: TIMES.map((time) => time.slice(0, 10)) },
        { name: 'time', data: TIMES.map((time) => BigInt(Date.parse(time) % 864e5) * 1000n) },
        { name: 'A', data: RATES },
      ],
      schema: [
        { name: 'root', num_children: 3 },
        { name: 'date', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' },
        {
          name: 'time',
          type: 'INT64',
          logical_type: { type: 'TIME', unit: 'MICROS', isAdjustedToUTC: false },
          repetition_type: 'REQUIRED',
        },
        { name: 'A', type: 'DOUBLE', repetition_type: 'REQUIRED' },
      ],
    }),
  ),
  'gzipped Parquet': gzipSync(parquet),
  xlsx: workbook,
};

describe('formats are told by their content', () => {
  test.each(Object.entries(FORMATS))('%s', async (_, content) => {
    expect((await readSample(content)).lines).toEqual(EXPECTED);
  });

  test.each(['an indented JSON array', 'gzipped CSV', 'Parquet', 'xlsx'] as const)(
    '%s, cut short, is refused',
    async (name) => {
      await expect(readSample(FORMATS[name].slice(0, -20))).rejects.toThrow('truncated or damaged');
    },
  );

  test('a workbook past a limit is refused before it is parsed', async () => {
    const swollen = Buffer.from(zipSync({ 'large.xml': new Uint8Array(9) }, { level: 0 }));
    const unpackedSizeAt = swollen.lastIndexOf('PK\x01\x02') + 24;
    swollen.writeUInt32LE(2 ** 30, unpackedSizeAt);
    await expect(readSample(swollen)).rejects.toThrow('unpacks to more than');

    const stray =
      '<worksheet><sheetData><row r="900000"><c r="XFD900000"><v>1</v></c></row></sheetData></worksheet>';
    const sparse = zipSync({ ...unzipSync(workbook), 'xl/worksheets/sheet1.xml': strToU8(stray) });
    await expect(readSample(sparse)).rejects.toThrow('stray cell');
  });

  test('a bad line of NDJSON is counted, even the first', async () => {
    const { lines, rejects } = await readSample(`{"symbol":"A",\n${jsonLines(ticks)}`);
    expect(lines).toEqual(EXPECTED);
    expect(rejects).toMatchObject([{ reason: 'unreadable', origin: { position: 1 } }]);
  });

  test("a workbook's times are local, and its sheet can be chosen", async () => {
    expect((await readSample(workbook, { timezone: 'Asia/Tokyo', sheet: 'data' })).lines[0]).toBe(
      'A 2024-03-13T05:30:01 5.31',
    );
    await expect(readSample(workbook, { sheet: 'Other' })).rejects.toThrow(
      'no sheet "Other"; it has "Notes", "Data"',
    );
  });
});

test('rows are those that Papa Parse finds in the whole text, wherever it is cut', async () => {
  const cell = fc.oneof(
    { weight: 9, arbitrary: fc.stringMatching(/^[a-c]{0,2}$/) },
    { weight: 1, arbitrary: fc.constantFrom('a,b', 'a"b', 'a\nb') },
  );
  const table = fc.array(fc.array(cell, { minLength: 1, maxLength: 3 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      table,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      async (rows, size, newline) => {
        const text = Papa.unparse(rows, { newline }) + newline;
        async function* chunks() {
          for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
        }
        const splitter = new CsvSplitter(',');
        const found = [];
        for await (const piece of wholeLines(chunks())) found.push(...splitter.split(piece).rows);
        const filled = (row: unknown[]) => row.length > 1 || Boolean(row[0]);
        expect(found.filter(filled)).toEqual(rows.filter(filled));
        expect(found).toHaveLength(text.split(/\r\n?|\n/).length - 1);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
