// A section reaches every output from its declaration alone. The page's side is in ../http/page-report.test.ts.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEstimate } from '@driftline/client';
import { EstimateCsv } from '@driftline/files';
import { declarations } from '@driftline/rates/record';
import { sampleEstimate } from '@driftline/samples';
import { figureSchema } from '@driftline/schema';
import { parseLines, root, runCommand, scratchFolder } from '@driftline/testing/command';
import Papa from 'papaparse';
import { describe, expect, it, onTestFinished } from 'vitest';
import * as z from 'zod';
import { summary } from './summary.ts';

const folder = scratchFolder();
const rowsOf = (csv) => Papa.parse(csv.trim(), { header: true }).data;

/** The output in each format, for 400 days of the symbols A and B. */
async function outputs(config) {
  const ticks = Array.from({ length: 400 }, (_, day) => {
    const [time, rate] = [Date.UTC(2020, 0, 1 + day), 4 + Math.sin(day / 9) + 0.1 * Math.sin(day * day)];
    return ['A', 'B'].map((symbol) => JSON.stringify({ symbol, time, rate }));
  });
  const file = join(folder, 'config.json');
  writeFileSync(file, JSON.stringify(config));
  const [ndjson, csv, table] = await Promise.all(
    ['ndjson', 'csv', 'table'].map(async (format) => {
      const { status, stdout, stderr } = await runCommand(
        ['replay', '-', '--config', file, '--format', format],
        { input: ticks.flat().join('\n') },
      );
      expect(status, stderr).toBe(0);
      return stdout;
    }),
  );
  return { estimates: parseLines(ndjson), rows: rowsOf(csv), table };
}

describe('a section', () => {
  it('is named in its own folder and on two lines elsewhere', () => {
    const mentions = ['packages', 'apps']
      .flatMap((top) =>
        readdirSync(join(root, top), { recursive: true }).map((path) =>
          join(top, path).replaceAll('\\', '/'),
        ),
      )
      .filter((path) => /\.(ts|html|css|json)$/.test(path))
      .filter((path) => !/\.test\.ts$|\/(node_modules|dist|sections\/durations)\//.test(path))
      .flatMap((path) =>
        (readFileSync(join(root, path), 'utf8').match(/^.*durations.*$/gim) ?? []).map(() => path),
      );
    expect(mentions.sort()).toEqual([
      'packages/rates/src/sections/declarations.ts',
      'packages/rates/src/sections/index.ts',
    ]);
  });

  it('appears in NDJSON, CSV and the terminal', async () => {
    const { estimates, rows, table } = await outputs({ with: 'durations' });
    const { median, spells, survival } = estimates[0].durations;
    expect(rows[0]).toMatchObject({
      'durations.median.high': String(median.high),
      'durations.survival': JSON.stringify(survival),
    });
    expect(table).toMatch(new RegExp(`durations +median spell +${median.value} days[^]* ${spells} spells`));
  });

  it('shows each of its values if it has no view', () => {
    const tails = z.object({ index: figureSchema, counts: z.array(z.int()), side: z.string() });
    declarations.push({
      order: 999,
      fields: { tails: tails.describe('How heavy the tails are') },
      notes: {},
    });
    onTestFinished(() => void declarations.pop());
    const value = { index: { value: 3.14159, low: 2, high: null }, counts: [3, 12], side: 'up\x1b' };
    expect(summary({ ...sampleEstimate('A', 0), tails: value }).replace(/ +/g, ' ')).toContain(
      ' tails tails.index 3.14 [2.00, ∞]\n How heavy the tails are\n tails.counts: 3, 12\n tails.side: up\\u001b\n',
    );
  });

  it('of a later release is kept in CSV, and its note is shown', () => {
    const note = { code: 'new-code', field: 'skew', message: 'Something new.' };
    const estimate = parseEstimate(JSON.stringify({ ...sampleEstimate('A', 0), skew: 1, notes: [note] }));
    expect(rowsOf(new EstimateCsv().format(estimate))).toMatchObject([
      { notes: 'skew:new-code', other: '{"skew":1}' },
    ]);
    expect(summary(estimate)).toContain('skew: Something new.');
  });
});

describe('--only', () => {
  it('leaves the other fields out of CSV, the rolling table and the summary', async () => {
    const { rows, table } = await outputs({ only: 'current', every: '1y' });
    expect([...new Set(Object.keys(rows[0]).map((name) => name.split('.')[0]))].join(' ')).toBe(
      'version symbol time sequence config final unit window level current notes other',
    );
    expect(rows.map(({ other }) => other).join('')).toBe('');
    expect(table).toMatch(/^time +symbol +level\n/);
    expect([...new Set(table.match(/(?<=^ {2})\w+/gm))]).toEqual(['level', 'current']);
    expect(table).not.toMatch(/–|●/);
  });

  it('loses nothing of a later symbol that has more', async () => {
    const { estimates, rows, table } = await outputs({ every: '1y', symbols: { A: { only: 'vol' } } });
    const { volByHorizon, drift, current, curve, smile, models, regimes } = estimates[1];
    expect(JSON.parse(rows[1].other)).toMatchObject({
      volByHorizon,
      drift,
      current,
      curve,
      smile,
      models,
      regimes,
    });
    expect(table).toMatch(/^time .*vol \[95%\]\n.* A .*\ntime .*vol now.*smile +alerts\n.* B /);
  });

  it('gives empty cells to a later symbol that has less', async () => {
    const { estimates, rows } = await outputs({ symbols: { B: { only: 'vol' } } });
    expect(rows[0]['drift.meanReverting']).not.toBe('');
    expect(rows[1]).toMatchObject({
      vol: String(estimates[1].vol.value),
      'drift.meanReverting': '',
      other: '',
    });
  });
});
