import { estimateSchema } from '@driftline/rates/record';
import { parseLines, runCommand, scratchFolder, startCommand } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';

const folder = scratchFolder();
const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
const replay = async (args, options) => parseLines((await runCommand(['replay', ...args], options)).stdout);
let ticks, history;

beforeAll(async () => {
  ticks = (await runCommand(['simulate', '--steps', '600', '--model', 'cir'])).stdout;
  history = file(
    'history.csv',
    ['date,rate', ...parseLines(ticks).map(({ time, rate }) => `${time.slice(0, 10)},${rate}`)].join('\n'),
  );
});

/** Every leaf of a record, by its path. */
const leaves = (value, path = '') =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, `${path}.${key}`))
    : [[path, value]];

/**
 * The paths at which two estimates' window figures differ by more than rounding; iterative fits stop at their own
 * tolerance. The forecast, the alerts and the regimes' chain remember more than the window.
 */
function differences(actual, expected) {
  const wanted = new Map(leaves(expected));
  return leaves(actual).filter(([path, value]) => {
    if (
      /^\.(sequence|config|final|forecast|alerts|regimes\.(state|since|components))/.test(path) ||
      value === wanted.get(path)
    )
      return false;
    const tolerance = /^\.models/.test(path) ? 1e-4 : 1e-9;
    return !(Math.abs(value - wanted.get(path)) <= tolerance * Math.max(1, Math.abs(value)));
  });
}

describe('replay', () => {
  it('gives the same figures from CSV and from NDJSON on standard input', async () => {
    const [[fromFile], [fromInput]] = await Promise.all([replay([history]), replay(['-'], { input: ticks })]);
    expect(estimateSchema.parse(fromInput)).toEqual({ ...fromFile, symbol: 'SIM' });
  });

  it('counts bad records with their lines, keeps them, and gives the same estimate as without them', async () => {
    const bad = ['null', '""', '"."', 'NaN', '1e999'].map(
      (rate) => `{"symbol":"SIM","time":"2020-02-03","rate":${rate}}`,
    );
    const rejects = join(folder, 'rejects.ndjson');
    const dirty = file(
      'dirty.ndjson',
      ticks
        .split('\n')
        .toSpliced(30, 0, ...bad)
        .join('\n'),
    );
    const { status, stdout, stderr } = await runCommand(['replay', dirty, '--rejects', rejects]);
    expect([status, parseLines(stdout)]).toEqual([0, await replay(['-'], { input: ticks })]);
    expect(stderr).toContain('605 ticks read, 600 used, 5 rejected');
    expect(stderr).toContain(`1 missing at ${dirty}:31`);
    expect(parseLines(readFileSync(rejects, 'utf8')).map(({ input }) => input)).toEqual(bad);
  });

  it.each([
    [['nowhere.csv'], 'nowhere.csv'],
    [['HISTORY', '--column', 'SOFR'], 'SOFR'],
    [['HISTORY', '--windw', '5y'], '--windw'],
    [['HISTORY', '--window', 'long'], '--window "long"'],
    [['HISTORY', '--from', '2021-02-30'], '--from'],
    [['HISTORY', '--config', 'nowhere.json'], 'nowhere.json'],
    [['HISTORY', '--rejects', 'HISTORY'], 'would overwrite'],
    [['HISTORY', '--report', '/nowhere/report.html'], '/nowhere'],
    [['HISTORY', '--with', 'yields'], '--unit'],
    [[], 'file'],
  ])('exits 2 on %j with one line that names it', async (args, named) => {
    const { status, stdout, stderr } = await runCommand([
      'replay',
      ...args.map((arg) => (arg === 'HISTORY' ? history : arg)),
    ]);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^driftline: .*\n$/);
    expect(stderr).toContain(named);
  });

  it('takes options from a config file, then the environment, then flags', async () => {
    const config = ['--config', file('config.json', '{"half-life": "1y", "brokers": "for-ingest:9092"}')];
    const perSymbol = ['--config', file('symbols.json', '{"symbols": {"rate": {"window": 70}}}')];
    const env = { DRIFTLINE_WINDOW: '200' };
    const runs = [
      replay([history, ...config]),
      replay([history, ...config], { env }),
      replay([history, '--window', '100'], { env }),
      replay([history, ...perSymbol], { env }),
    ];
    const [decayed, ...rest] = (await Promise.all(runs)).flat();
    expect([decayed]).toEqual(await replay([history, '--half-life', '1y']));
    expect(rest.map(({ window }) => window.observations)).toEqual([200, 100, 70]);
  });

  it('stops without a word when its reader does', async () => {
    const child = startCommand(['replay', history, '--every', 'step']);
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect(child.exitCode).toBe(0);
    expect(stderr).not.toMatch(/EPIPE|Error|driftline:/);
  });

  it('shows a line per estimate and a summary, in which a symbol stays text', async () => {
    const input = ticks.replaceAll('"SIM"', JSON.stringify('\x1b[2J\n'));
    const args = [
      'replay',
      '-',
      '--format',
      'table',
      '--every',
      '1y',
      '--unit',
      'percent',
      '--with',
      'all',
      '--floor',
      '0',
    ];
    const { stdout, stderr } = await runCommand(args, { input });
    expect(stdout).toMatch(/^time +symbol.*\n2020-12-31 +\\u001b\[2J\\u000a .*\n2021-12-31 /);
    for (const part of ['●', ' bp [', 'untested', 'yields']) expect(stdout).toContain(part);
    expect(stdout + stderr).not.toMatch(/NaN|undefined|null/);
    expect(stdout + stderr).not.toContain('\x1b');
  });

  it.skipIf(!hasData).each(['5y', '20y'])(
    'rolls a %s window through 70 years, equal to fresh runs',
    async (window) => {
      const bills = dataFile('fred-dtb3.csv');
      const estimates = await replay([bills, '--window', window, '--every', '1mo']);
      expect(estimates.map((estimate) => estimateSchema.parse(estimate))).toHaveLength(845);
      for (const rolling of estimates.filter((_, month) => month % 140 === 40)) {
        const [fresh] = await replay([bills, '--from', rolling.window.from, '--to', rolling.window.to]);
        expect(differences(rolling, fresh)).toEqual([]);
      }
    },
  );
});
