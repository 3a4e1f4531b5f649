import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseLines, root, runCommand, scratchFolder, startCommand } from '@driftline/testing/command';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';

const folder = scratchFolder();
const rows = readFileSync(join(root, 'data/us-treasury-3m.csv'), 'utf8').split('\n').slice(1, 301);

/** A file of the sample's rates, each column `at` times as large. */
function fileOf(...columns) {
  const lines = rows.map((row) => {
    const [date, rate] = row.split(',');
    return [date, ...columns.map((_, at) => (Number(rate) ? (rate * (at + 1)).toFixed(2) : ''))].join();
  });
  const path = join(folder, `${columns.length}.csv`);
  writeFileSync(path, [['date', ...columns].join(), ...lines].join('\n'));
  return path;
}

describe('the morning view', () => {
  const args = ['replay', fileOf('US10Y', 'US3M', 'US2Y'), '--unit', 'percent'];
  const table = async (...more) => (await runCommand([...args, '--format', 'table', ...more])).stdout;

  it('has a row for each symbol, in order of tenor, with the figures of NDJSON', async () => {
    const lines = (await table()).trimEnd().split('\n');
    const [{ level, vol }] = parseLines((await runCommand(args)).stdout);
    expect(lines).toHaveLength(8);
    expect(lines.slice(3, 6).map((line) => line.split(' ')[0])).toEqual(['US3M', 'US2Y', 'US10Y']);
    const [, rate, , , windowVol] = lines[5].split(/ {2,}/).map(parseFloat);
    expect([rate, windowVol]).toEqual([level.last, expect.closeTo(100 * vol.value, 0)]);
  });

  it('comes before the details, and names a half-life', async () => {
    const text = await table('--details', '--half-life', '30d');
    const headings = text.match(/^\S.*observations.*$/gm);
    expect(headings.map((line) => line.split('  ')[0])).toEqual(['3 symbols', 'US3M', 'US2Y', 'US10Y']);
    for (const heading of headings) expect(heading).toContain('half-life');
  });
});

describe('a table', () => {
  const args = [
    'replay',
    fileOf('=1+1'),
    '--step',
    '1d',
    '--every',
    '1d',
    '--with',
    'durations',
    '--to',
    '1990-04-30',
  ];
  async function parquet(...more) {
    const bytes = await buffer(startCommand([...args, '--format', 'parquet', ...more]).stdout);
    const file = new Uint8Array(bytes).buffer;
    return { objects: await parquetReadObjects({ file }), schema: parquetMetadata(file).schema };
  }

  it("as Parquet has the CSV's columns and figures, typed though the first row is mostly null", async () => {
    const [{ objects }, { stdout }] = await Promise.all([
      parquet(),
      runCommand([...args, '--format', 'csv']),
    ]);
    const { data, meta } = Papa.parse(stdout.trim(), { header: true, dynamicTyping: true });
    const plain = (value) => (typeof value === 'bigint' ? Number(value) : value === '' ? null : value);
    expect(Object.keys(objects[0])).toEqual(meta.fields);
    expect(objects.map((row) => Object.values(row).map(plain))).toEqual(
      data.map((row) => Object.values({ ...row, symbol: '=1+1', config: objects[0].config })),
    );
    expect([objects[0]['regimes.since'], objects.at(-1)['regimes.since']]).toEqual([null, expect.any(Date)]);

    const empty = meta.fields.filter((name) => data.every((row) => row[name] === null));
    expect(empty.filter((name) => /^(vol|drift|current).*\.se$|shift|Closures|Horizon/.test(name))).toEqual(
      [],
    );
  });

  it("gives a basket's figures columns of their own, though its members come first", async () => {
    const { stdout } = await runCommand([
      'replay',
      fileOf('A', 'B'),
      '--basket',
      'AB',
      '--only',
      'basket',
      '--format',
      'csv',
    ]);
    const { data } = Papa.parse(stdout.trim(), { header: true });
    expect(data.map((row) => [row['basket.members'], row.other])).toEqual([
      ['', ''],
      ['', ''],
      ['["A","B"]', ''],
    ]);
  });

  it('is a valid Parquet file with no estimate in it', async () => {
    expect((await parquet('--emit-from', '2030-01-01')).objects).toEqual([]);
  });
});
