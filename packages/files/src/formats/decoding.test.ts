import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC, timestamp } from '@uwdata/flechette';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readSample } from '../read-sample.ts';
import { streamRecords } from './json-stream.ts';

const lines = async (...args) => (await readSample(...args)).lines;

describe('text', () => {
  const TEXT = 'Päivä\tLän\r\n2023-05-01\t4.5\r\n';

  test('a byte order mark names the encoding', async () => {
    const little = Buffer.from(`\ufeff${TEXT}`, 'utf16le');
    for (const bytes of [little, Buffer.from(little).swap16(), gzipSync(little)])
      expect(await lines(bytes)).toEqual(['Län 2023-05-01 4.5']);
  });

  test('a doubtful letter is no reason to refuse, unless it makes two symbols one', async () => {
    expect(await lines(Buffer.from(TEXT, 'latin1'))).toEqual(['L\ufffdn 2023-05-01 4.5']);
    const long = (other) =>
      Buffer.from(`date,symbol,rate\n2023-05-01,Län,4\n2023-05-01,${other},3\n`, 'latin1');
    expect(await lines(long('Köln'))).toHaveLength(2);
    await expect(readSample(long('Lön'))).rejects.toThrow('--encoding');
  });
});

describe('JSON documents', () => {
  const rows = (rate) => [1, 2, 3].map((day) => ({ date: `2023-05-0${day}`, A: rate }));
  const many = Array.from({ length: 30_000 }, (_, index) => ({ t: 1.7e9 + index, A: 4.5, note: '[{"' }));

  test.each(
    [
      { status: { codes: [{ code: 0 }] }, payload: { result: { rows: rows(4.5) } } },
      { series: [{ id: 'X', observations: rows(4.5) }] },
      [{ page: 1 }, rows(4.5)],
      { latest: rows(4.5).slice(-1), data: rows(4.5) },
      rows(4.5).map((row) => ({ ...row, footnotes: [1, 2, 3, 4].map((mark) => ({ mark })) })),
    ].map((document) => [document]),
  )('records are found at any depth: %#', async (document) => {
    expect((await readSample(JSON.stringify(document))).ticks.map(({ rate }) => rate)).toEqual([
      4.5, 4.5, 4.5,
    ]);
  });

  test.each([
    { data: { X: rows(4), Y: rows(3) } },
    {
      series: [
        { unit: '%', id: 'X', data: rows(4) },
        { unit: '%', id: 'Y', data: rows(3) },
      ],
    },
  ])('several arrays are several series: %#', async (document) => {
    expect((await lines(JSON.stringify(document))).slice(0, 2)).toEqual(['X 2023-05-01 4', 'Y 2023-05-01 3']);
  });

  test('a long one is passed on before its end, the same wherever it is cut', async () => {
    const text = JSON.stringify({ about: [{ a: 1 }], result: { list: many }, next: null });
    const width = JSON.stringify(many[0]).length + 1;
    const sizes = fc.oneof(fc.constant(1000 * width), fc.integer({ min: 5000, max: 70_000 }));
    await fc.assert(
      fc.asyncProperty(sizes, fc.nat(width), async (size, first) => {
        async function* pieces() {
          for (let at = first - size; at < text.length; at += size)
            yield text.slice(Math.max(0, at), at + size);
        }
        const batches = [];
        for await (const { records } of streamRecords(pieces())) batches.push(records);
        expect(batches.length).toBeGreaterThan(2);
        expect(JSON.stringify(batches.flat()) === JSON.stringify(many)).toBe(true);
      }),
      { seed: 1, numRuns: 12 },
    );
  });

  test('one that is cut anywhere is refused', async () => {
    const text = JSON.stringify({ rows: rows(4.5) });
    for (let end = 3; end < text.length; end++)
      await expect(readSample(text.slice(0, end))).rejects.toThrow('truncated or damaged JSON');
  });

  test('one inside other text is refused as such', async () => {
    await expect(readSample(`// rates\n${JSON.stringify({ rows: rows(4.5) })}\n`)).rejects.toThrow(
      'text before its JSON',
    );
  });

  test('one of empty records is refused from its first part', async () => {
    let share = 0;
    const onProgress = (done, total) => (share = done / total);
    await expect(readSample(`[${'{},'.repeat(4e6)}{}]`, {}, { onProgress })).rejects.toThrow('are empty');
    expect(share).toBeLessThan(0.3);
  });

  test('what cannot be streamed is refused, not dropped', async () => {
    await expect(readSample(JSON.stringify({ X: many, Y: many }))).rejects.toThrow(
      'records at both "X" and "Y"',
    );
    await expect(readSample(`{"a":"${'x'.repeat(9e6)}"}`)).rejects.toThrow('over the limit');
  });
});

test.each(['1', 'true'])('a workbook with date1904="%s" joins its dates and times', async (flag) => {
  // Day 43,585 after 1904-01-01 is 2023-05-01.
  const row = (clock, rate) => [
    { value: 43_585, format: 'yyyy-mm-dd' },
    { value: clock, format: 'hh:mm:ss' },
    rate,
  ];
  const parts = unzipSync(
    await writeWorkbook([['Date', 'Time', 'A'], row(0.25, 4.5), row(0.5, 4.6)]).toBuffer(),
  );
  const book = strFromU8(parts['xl/workbook.xml'])
    .replace(/<workbookPr[^>]*>/, '')
    .replace(/<workbook [^>]*>/, `$&<workbookPr date1904="${flag}"/>`);
  expect(await lines(zipSync({ ...parts, 'xl/workbook.xml': strToU8(book) }))).toEqual([
    'A 2023-05-01T06:00 4.5',
    'A 2023-05-01T12:00 4.6',
  ]);
});

describe('Parquet', () => {
  function zoned(zone, times) {
    const schema = tableToIPC(tableFromArrays({ time: [] }, { types: { time: timestamp(1, zone) } }), {});
    return Buffer.from(
      parquetWriteBuffer({
        kvMetadata: [{ key: 'ARROW:schema', value: Buffer.from(schema).toString('base64') }],
        columnData: [
          { name: 'time', data: times.map((time) => new Date(time)), type: 'TIMESTAMP' },
          { name: 'A', data: times.map(() => 4.5) },
        ],
      }),
    );
  }

  test.each([
    ['Asia/Tokyo', ['+09:00', '+09:00', '+09:00']],
    ['Europe/Berlin', ['+01:00', '+01:00', '+02:00']],
    ['+05:30', ['+05:30', '+05:30', '+05:30']],
  ])('midnights in %s are dates', async (zone, offsets) => {
    const dates = ['2023-03-25', '2023-03-26', '2023-03-27'];
    expect(
      await lines(
        zoned(
          zone,
          dates.map((date, at) => `${date}T00:00${offsets[at]}`),
        ),
      ),
    ).toEqual(dates.map((date) => `A ${date} 4.5`));
  });

  test('other times stay instants, though they start at midnight', async () => {
    const times = ['00:00', '01:00'].map((clock) => `2023-05-02T${clock}+09:00`);
    expect(await lines(zoned('Asia/Tokyo', times))).toEqual([
      'A 2023-05-01T15:00 4.5',
      'A 2023-05-01T16:00 4.5',
    ]);
  });

  test('columns of lists are refused as such', async () => {
    const list = (name) => [
      { name, repetition_type: 'OPTIONAL', num_children: 1, converted_type: 'LIST' },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      { name: 'element', repetition_type: 'OPTIONAL', type: 'DOUBLE' },
    ];
    const file = parquetWriteBuffer({
      schema: [{ name: 'root', num_children: 2 }, ...list('time'), ...list('A')],
      columnData: ['time', 'A'].map((name) => ({ name, data: [[1, 2]] })),
    });
    await expect(readSample(Buffer.from(file))).rejects.toThrow('in lists or structs ("time", "A")');
  });
});

test('NDJSON whose second series starts beyond its first megabyte is refused, unless the first is chosen', async () => {
  const records = Array.from({ length: 300 }, (_, at) => ({
    date: new Date(Date.UTC(2020, 0, 1 + at)).toISOString().slice(0, 10),
    sofr: 1.5 + at / 1000,
    note: 'x'.repeat(5000),
    ...(at > 290 && { estr: 0.5 }),
  }));
  const text = records.map((record) => JSON.stringify(record)).join('\n');
  await expect(lines(text)).rejects.toThrow('the field "estr" first appears far down');
  expect(await lines(text, { column: 'sofr' })).toHaveLength(300);
});

test.each([
  [{ sofr: 1.5 }, { volume: 900, seq: 7 }],
  [{ ticker: 'SOFR', value: 1.5 }, { dv01: 0.25 }],
])('NDJSON of %j may gain %j beyond its first megabyte, for that is no series', async (usual, late) => {
  const records = Array.from({ length: 300 }, (_, at) => ({
    date: new Date(Date.UTC(2020, 0, 1 + at)).toISOString().slice(0, 10),
    ...usual,
    note: 'x'.repeat(5000),
    ...(at > 290 && late),
  }));
  expect(await lines(records.map((record) => JSON.stringify(record)).join('\n'))).toHaveLength(300);
});
