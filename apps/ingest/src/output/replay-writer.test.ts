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

  it.each([
    ['daily', [864e5, 6e4]],
    ['intraday', [6e4, 864e5]],
  ])('gives each clock columns of its own, when the %s symbol comes first', async (name, steps) => {
    // The notes put the second symbol beyond the part of the file that gives its layout.
    const lines = steps.flatMap((step, symbol) =>
      rows.map((_, at) => {
        const time = new Date(Date.UTC(2020 + symbol, 0) + at * step).toISOString();
        return [time, 'AB'[symbol], (4 + Math.sin(at * at) / 10).toFixed(3), 'x'.repeat(6000)].join();
      }),
    );
    const path = join(folder, `${name}.csv`);
    writeFileSync(path, ['time,symbol,rate,note', ...lines].join('\n'));
    const replay = (format) => [
      'replay',
      path,
      '--only',
      'vol,volByHorizon,volWithClosures',
      '--format',
      format,
    ];
    const estimates = parseLines((await runCommand(replay('ndjson'))).stdout);
    const { stdout } = await runCommand(replay('csv'));
    const file = new Uint8Array(await buffer(startCommand(replay('parquet')).stdout)).buffer;

    expect(estimates.map(({ volByHorizon }) => volByHorizon.length).sort()).toEqual([4, 8]);
    const figures = estimates.map(({ volByHorizon, volWithClosures }) => ({
      ...Object.fromEntries(volByHorizon.map(({ steps, vol }) => [`volByHorizon.${steps}`, vol])),
      volWithClosures: volWithClosures?.value ?? null,
      other: null,
    }));
    expect(Papa.parse(stdout.trim(), { header: true, dynamicTyping: true }).data).toMatchObject(figures);
    expect(await parquetReadObjects({ file })).toMatchObject(figures);
  });

  it('is a valid Parquet file with no estimate in it', async () => {
    expect((await parquet('--emit-from', '2030-01-01')).objects).toEqual([]);
  });
});
