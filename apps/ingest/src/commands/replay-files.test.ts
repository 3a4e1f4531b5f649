import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Estimate } from '@driftline/rates/record';
import { parseLines, root, runCommand, scratchFolder, startCommand } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/universal';
import { describe, expect, test } from 'vitest';

const folder = scratchFolder();
const sample = join(root, 'data/us-treasury-3m.csv');

function saved(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function replay(args: string[], given = {}) {
  const { status, stdout, stderr } = await runCommand(['replay', ...args], given);
  expect(status, stderr).toBe(0);
  return parseLines<Estimate>(stdout);
}

describe.skipIf(!hasData)("publishers' files give the estimates of clean two-column copies", () => {
  const iso = (text: string) => text;
  const american = (text: string) => text.replace(/(..)\/(..)\/(....)/, '$3-$1-$2');
  const british = (text: string) => new Date(`${text} UTC`).toISOString().slice(0, 10);
  const epoch = (text: string) => new Date(1000 * Number(text)).toISOString();
  const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);
  const NEW_YORK = ['EFFR', 'OBFR', 'TGCR', 'BGCR', 'SOFR'];

  async function rowsOf(name: string): Promise<string[][]> {
    const bytes = readFileSync(dataFile(name));
    if (name.endsWith('.xlsx'))
      return (await readSheet(new Uint8Array(bytes).buffer)).map((row) => row.map(String));
    return Papa.parse<string[]>(bytes.toString(), { delimiter: name.startsWith('bundesbank') ? ';' : ',' })
      .data;
  }

  // Each file's layout is spelled out here: the index of its header, its dates, and its columns or row labels.
  test.each([
    ['fred-dff.csv', 0, iso, [1]],
    ['fred-dtb3.csv', 0, iso, [1]],
    ['fred-dtb3-observation-date.csv', 0, iso, [1]],
    ['fred-dgs10.csv', 0, iso, [1]],
    ['fred-multi-series-monthly.csv', 0, iso, upTo(4)],
    ['fed-h15-ddp-cmt.csv', 5, iso, upTo(11)],
    ['nyfed-all-rates.csv', 0, american, NEW_YORK],
    ['nyfed-all-rates.xlsx', 0, american, NEW_YORK],
    ['ust-par-yield-2023.csv', 0, american, upTo(13)],
    ['ecb-key-rates-daily.csv', 0, iso, [2, 3, 4]],
    ['bundesbank-svensson-6m.csv', 0, iso, [1]],
    ['boe-sonia.csv', 0, british, [1]],
    ['boc-corra.csv', 27, iso, [1]],
    ['aave-usdc-hourly.csv', 0, epoch, [2, 3]],
  ] as const)('%s', async (name, headerAt, toIso, series) => {
    const [header, ...rows] = (await rowsOf(name)).slice(headerAt);
    const copies = series.map((one, index) => {
      const [symbol, column] = typeof one === 'string' ? [one, 2] : [header[one].replace(/ +/g, ' '), one];
      const lines = rows
        .filter((row) => /^\d/.test(row[0]) && /\d/.test(row[column]) && (column === one || row[1] === one))
        .map((row) => `${toIso(row[0])},${row[column].replace(',', '.')}\n`);
      return saved(`clean-${index}.csv`, `date,"${symbol}"\n${lines.sort().join('')}`);
    });
    const found = await replay([dataFile(name)]);
    expect(found).toHaveLength(series.length);
    expect(found).toEqual(await replay(copies));
  });

  test('the Eurodollar file, dated by year and day, works through options', async () => {
    const options = ['--date-column', '1', '--date-column', '2', '--date-format', 'yyyy o', '--column', '4'];
    const [{ level, window }] = await replay([dataFile('ait-sahalia-eurodollar-7day.dat'), ...options]);
    expect(window).toMatchObject({ from: '1973-06-01T00:00:00.000Z', observations: 5505, stepsPerYear: 252 });
    expect(level).toMatchObject({
      mean: expect.closeTo(0.08362, 5),
      sd: expect.closeTo(0.03591, 5),
      max: 0.24333,
    });
  });
});

describe('the sample history', () => {
  const [header, ...rows] = readFileSync(sample, 'utf8').trim().split('\n');

  test('gives the same estimate from a pipe, newest first, in another spelling, zone and locale', async () => {
    const respelled = [header, ...rows.toReversed()].map((row) =>
      row
        .replace(',', ';')
        .replace('.', ',')
        .replace(/\d\d(\d\d)-(\d\d)-(\d\d)/, '$3.$2.$1'),
    );
    const env = { TZ: 'Pacific/Auckland', LC_ALL: 'de_DE.UTF-8' };
    const expected = await replay([sample]);
    expect(expected).toMatchObject([{ symbol: 'UST3M', window: { observations: 6816 } }]);
    expect(await replay(['-'], { input: respelled.join('\r\n'), env })).toEqual(expected);
  });

  test('streams from a pipe that stays open', async () => {
    const child = startCommand(['replay', '-', '--every', '1mo']);
    child.stdin.write(`${[header, ...rows.slice(0, 60)].join('\n')}\n`);
    const [first] = await once(child.stdout, 'data');
    child.stdin.end();
    await once(child, 'close');
    expect(String(first)).toContain('"time":"1990-01-31');
    expect(child.exitCode).toBe(0);
  });

  test('as CSV keeps the models that only a later symbol has', async () => {
    const file = saved(
      'two.csv',
      ['date,A,B', ...rows.slice(0, 300).map((row) => row.replace(/,.*/, '$&$&'))].join('\n'),
    );
    const config = saved(
      'two.json',
      JSON.stringify({ models: 'vasicek', symbols: { B: { models: 'cir' } } }),
    );
    const { stdout } = await runCommand(['replay', file, '--config', config, '--format', 'csv']);
    const [first, second] = Papa.parse<{ other: string }>(stdout.trim(), { header: true }).data;
    const [, { models }] = await replay([file, '--config', config]);
    expect(first.other).toBe('');
    expect(JSON.parse(second.other)).toEqual({ 'models.cir': models.cir });
  });

  test('as CSV loses no figure but the curves, though its first estimate is mostly null', async () => {
    const args = [
      sample,
      ...'--to 1990-06-30 --step 1d --every 1d --with durations --unit percent'.split(' '),
    ];
    const lines = (await runCommand(['replay', ...args, '--format', 'csv'])).stdout.trim().split('\n');
    const estimates = await replay(args);
    const numbersIn = (text: string) => text.match(/-?\d+\.\d+/g);
    expect(estimates[0].regimes).toBeNull();
    // The forecast's probabilities are in the names of its columns.
    expect(numbersIn(`${lines[0]}\n${lines.at(-1)}`)).toEqual(
      expect.arrayContaining(
        numbersIn(JSON.stringify({ ...estimates.at(-1), curve: null, notes: null })) ?? [NaN],
      ),
    );
  });

  test('as CSV has the figures of NDJSON under one header, and a formula stays text', async () => {
    const args = [saved('formula.csv', ['date,=1+1', ...rows].join('\n')), '--window', '2y', '--every', '1y'];
    const { stdout } = await runCommand(['replay', ...args, '--format', 'csv']);
    const { data, errors } = Papa.parse(stdout.trim(), { header: true, dynamicTyping: true });
    expect(errors).toEqual([]);
    const estimates = await replay(args);
    expect(estimates.map(({ models }) => models.ckls === null)).toContain(true);
    expect(data).toMatchObject(
      estimates.map(({ sequence, vol, drift, models, regimes }) => ({
        symbol: "'=1+1",
        sequence,
        vol: vol?.value,
        'drift.beta.low': drift.beta?.low ?? null,
        'models.ckls.gamma': models.ckls?.params.gamma?.value ?? null,
        'regimes.calm.vol': regimes?.components[0].vol ?? null,
      })),
    );
  });
});

test('unreadable rows are counted with their lines, and kept by --rejects', async () => {
  const file = saved('dirty.csv', 'date,A\n2024-03-11,5\n2024-03-12,five\n2024-03-13,5.1\n2024-03-14,5.2\n');
  const rejects = join(folder, 'rejects.ndjson');
  const { status, stderr } = await runCommand(['replay', file, '--rejects', rejects]);
  expect(status).toBe(0);
  expect(stderr).toContain(`1 bad-rate at ${file}:3`);
  expect(parseLines(readFileSync(rejects, 'utf8'))).toMatchObject([{ input: '2024-03-12,five' }]);
});

test.each([
  ['empty.csv', '', 'it is empty'],
  ['binary.csv', new Uint8Array(500), 'it is binary'],
  ['cut.gz', Uint8Array.of(0x1f, 0x8b, 8, 0), 'truncated or damaged gzip'],
  ['undated.csv', 'a,b\n1.5,2.5\n', 'no date column'],
  ['words.csv', 'date,A\n2024-03-11,5\n2024-03-12,x\n2024-03-13,y\n', '2 of 3 rows are unreadable'],
])('%s exits 2 with one line and no estimate', async (name, content, cause) => {
  const { status, stdout, stderr } = await runCommand(['replay', saved(name, content)]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(new RegExp(`^driftline: .*${name}: ${cause}.*\n$`));
});
