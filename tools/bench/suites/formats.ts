// Reading each date spelling and format, against the least that its library takes to give the same times and rates.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type ReadSettings, readTicks } from '@driftline/files';
import { simulate } from '@driftline/rates';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/universal';
import { inferSchema, initParser } from 'udsv';
import writeWorkbook from 'write-excel-file/node';
import { scratchFolder } from '@driftline/testing/command';
import { checkAgreement, type Race, time } from '../harness.ts';

type Point = [time: number, rate: number];
type WrittenTick = { time: string; rate: number };

interface Case {
  name: string;
  library: string;
  content: string | Uint8Array;
  floor: (path: string) => Point[] | Promise<Point[]>;
  settings?: ReadSettings;
}

const START = Date.UTC(2024, 0, 1);

function points(length: number, start: number, step: number): Point[] {
  return Array.from(simulate({ length }), (rate, index) => [start + index * step, Number(rate.toFixed(5))]);
}

const iso = (time: number): string => new Date(time).toISOString();
const text = (path: string): string => readFileSync(path, 'utf8');
const csv = (rows: Point[], spell: (time: number) => string): string =>
  `time;rate\n${rows.map(([time, rate]) => `${spell(time)};${rate}\n`).join('')}`;

function udsv(content: string, readTime: (text: string) => number): Point[] {
  const rows = initParser(inferSchema(content)).stringArrs<string[]>(content);
  return rows.map(([time, rate]) => [readTime(time), Number(rate)]);
}

function spelled(format: string, rows: Point[], timezone?: string): Case {
  const options = { zone: timezone ?? 'utc', locale: 'en-US' };
  const parser = DateTime.buildFormatParser(format, options);
  return {
    name: `CSV, ${format}${timezone ? ` in ${timezone}` : ''}`,
    library: 'uDSV and Luxon',
    content: csv(rows, (time) => DateTime.fromMillis(time, options).toFormat(format)),
    floor: (path) => udsv(text(path), (time) => DateTime.fromFormatParser(time, parser, options).toMillis()),
    settings: { timezone },
  };
}

async function* cases(): AsyncGenerator<Case> {
  const ticks = points(300_000, START, 1000);
  const days = points(150_000, Date.UTC(1700, 0), 864e5);
  const plain = (name: string, content: string, read: (text: string) => number = Date.parse): Case => ({
    name: `CSV, ${name}`,
    library: 'uDSV',
    content,
    floor: (path) => udsv(text(path), read),
  });
  const isoTicks = csv(ticks, iso);
  yield plain('ISO times', isoTicks);
  yield plain('ISO times an hour apart', csv(points(300_000, START, 36e5), iso));
  yield plain(
    'ISO dates',
    csv(days, (time) => iso(time).slice(0, 10)),
  );
  yield plain(
    'epoch seconds',
    csv(ticks, (time) => String(time / 1000)),
    (time) => 1000 * Number(time),
  );
  yield plain(
    'epoch nanoseconds',
    csv(ticks, (time) => `${time}000000`),
    (time) => Number(time) / 1e6,
  );
  for (const format of ['M/d/yyyy', 'dd.MM.yyyy', 'dd MMM yyyy']) yield spelled(format, days.slice(-25_000));
  yield spelled('M/d/yyyy h:mm:ss a', points(25_000, START, 61_000));
  yield spelled('yyyy-MM-dd HH:mm:ss', ticks.slice(0, 10_000), 'America/New_York');

  yield {
    name: 'CSV, every cell quoted',
    library: 'Papa Parse',
    content: isoTicks.replace(/[^;\n]+/g, '"$&"'),
    floor: (path) =>
      Papa.parse<string[]>(text(path), { delimiter: ';' })
        .data.slice(1, -1)
        .map(([time, rate]) => [Date.parse(time), Number(rate)]),
  };
  yield {
    name: 'gzipped CSV',
    library: 'zlib and uDSV',
    content: gzipSync(isoTicks),
    floor: (path) => udsv(gunzipSync(readFileSync(path)).toString(), Date.parse),
  };

  const records = ticks.map(([time, rate]) => JSON.stringify({ symbol: 'US2Y', time: iso(time), rate }));
  const pointOf = ({ time, rate }: WrittenTick): Point => [Date.parse(time), rate];
  yield {
    name: 'NDJSON',
    library: 'JSON.parse',
    content: records.join('\n'),
    floor: (path) =>
      text(path)
        .split('\n')
        .map((line) => pointOf(JSON.parse(line) as WrittenTick)),
  };
  yield {
    name: 'a JSON array',
    library: 'JSON.parse',
    content: `[${records.join()}]`,
    floor: (path) => (JSON.parse(text(path)) as WrittenTick[]).map(pointOf),
  };

  const columnData = [
    { name: 'time', data: ticks.map(([time]) => new Date(time)) },
    { name: 'rate', data: ticks.map(([, rate]) => rate), type: 'DOUBLE' as const },
  ];
  yield {
    name: 'Parquet',
    library: 'hyparquet',
    content: new Uint8Array(parquetWriteBuffer({ columnData })),
    floor: async (path) =>
      (await parquetReadObjects({ file: await asyncBufferFromFile(path) })).map((row) => [
        Number(row.time),
        Number(row.rate),
      ]),
  };

  const cells = days
    .slice(-25_000)
    .map(([time, rate]) => [{ value: new Date(time), format: 'yyyy-mm-dd' }, rate]);
  yield {
    name: 'xlsx',
    library: 'read-excel-file',
    content: await writeWorkbook([['time', 'rate'], ...cells]).toBuffer(),
    floor: async (path) =>
      (await readSheet(new Uint8Array(readFileSync(path)).buffer))
        .slice(1)
        .map(([time, rate]) => [Number(time), Number(rate)]),
  };
}

export default async function* formats(): AsyncGenerator<Race> {
  const path = join(scratchFolder(), 'rates');
  for await (const { name, library, content, floor, settings } of cases()) {
    writeFileSync(path, content);
    const read = async (): Promise<Point[]> => {
      const found: Point[] = [];
      for await (const { ticks } of readTicks([path], settings))
        for (const { time, rate } of ticks) found.push([time, rate]);
      return found;
    };
    const [ours, theirs] = [await read(), await floor(path)];
    for (const part of [0, 1]) {
      const last = (all: Point[]): number[] => [all.length, ...all.slice(-1000).map((point) => point[part])];
      checkAgreement(library, last(theirs), last(ours), 1e-14);
    }
    yield {
      work: `read ${name}`,
      unit: 'ns a row',
      ours: await time(read, 3, 1e6 / ours.length),
      peers: [{ name: library, samples: await time(() => floor(path), 3, 1e6 / ours.length) }],
      target: 0.33,
    };
  }
}
