// The report, from the built command, in Chromium. It draws as the live page does.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hasBrowser, launchBrowser } from '@driftline/testing/browser';
import { parseLines, runCommand, scratchFolder } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import {
  accessibilityFaults,
  chart,
  colouredShare,
  downloaded,
  openPage,
  readOut,
  ticksFile,
  tile,
  wavyRate,
} from '@driftline/testing/page';
import { hostileSymbol } from '@driftline/testing/serving';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

const browser = hasBrowser ? await launchBrowser() : undefined;
afterAll(() => browser?.close());

const poll = (read) => expect.poll(read, { timeout: 30_000 });
const PROGRAM_WORDS =
  /\b(null|undefined|NaN|[a-z]+\.[a-z]+[A-Z]\w*|(drift|curve|current|models|floor)\.[a-z]+)\b/;

async function report(args) {
  const path = join(scratchFolder(), 'report.html');
  const { status, stdout, stderr } = await runCommand(['replay', ...args, '--report', path]);
  expect(status, stderr).toBe(0);
  return { url: pathToFileURL(path).href, bytes: statSync(path).size, estimates: parseLines(stdout) };
}

async function open({ url }, symbol, options) {
  const opened = await openPage(
    browser,
    symbol ? `${url}#symbol=${encodeURIComponent(symbol)}` : url,
    options,
  );
  onTestFinished(() => opened.page.close());
  return opened;
}

/** A copy of a report, with the data of GAP changed. */
function edited({ url }, edit) {
  const path = join(scratchFolder(), 'report.html');
  const rewrite = (json) => {
    const data = JSON.parse(json);
    edit(data.symbols.find(({ row }) => row.symbol === 'GAP'));
    return JSON.stringify(data).replaceAll('<', '\\u003c');
  };
  writeFileSync(
    path,
    readFileSync(new URL(url), 'utf8').replace(/(?<=id="data">)[^\n]*(?=<\/script>)/, rewrite),
  );
  return { url: pathToFileURL(path).href };
}

describe.skipIf(!hasBrowser)('a report of several symbols', () => {
  let made;
  beforeAll(async () => {
    const rateOn = (day, at) =>
      [
        day < 500 ? wavyRate(day) : day < 1000 ? undefined : 10 + wavyRate(day),
        1 + 0.25 * Math.floor(day / 60),
        5,
        day < 1450 ? undefined : wavyRate(day),
      ][at];
    const file = ticksFile('rates.ndjson', ['GAP', 'POLICY', 'CONSTANT', hostileSymbol], 1500, rateOn);
    made = await report([
      file,
      '--unit',
      'percent',
      '--window',
      '200',
      '--every',
      '1mo',
      '--models',
      'all',
      '--keep-prints',
    ]);
  });

  it('draws nothing through years without data, and the heat map’s axis follows the zoom', async () => {
    const { page, faults } = await open(made, 'GAP');
    for (const title of [
      'Rate through time',
      'Vol through time',
      'Smile through time',
      'Regimes through time',
    ]) {
      expect(await colouredShare(chart(page, title), 0.36, 0.62), title).toBe(0);
      expect(await colouredShare(chart(page, title), 0.8, 1), title).toBeGreaterThan(0);
    }
    const heatMap = chart(page, 'Smile through time');
    const whole = await colouredShare(heatMap, 0.1, 0.3);
    await heatMap.scrollIntoViewIfNeeded();
    const { x, y, width } = await heatMap.locator('.u-over').boundingBox();
    await page.mouse.move(x + 0.1 * width, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + 0.3 * width, y + 50, { steps: 3 });
    await page.mouse.up();
    await poll(() => colouredShare(heatMap)).toBeGreaterThan(3 * whole);
    expect(page.url()).toMatch(/#symbol=GAP&from=2020-06-\d\d&to=2021-04-\d\d$/);
    await page.mouse.dblclick(x + width / 2, y + 50);
    await poll(() => page.url()).toMatch(/#symbol=GAP$/);
    expect(faults).toEqual([]);
  });

  it('says what it clips, rounds once, and does not call an unproven smile flat', async () => {
    const changed = edited(made, ({ points, estimates }) => {
      for (const point of points) point.beta = [1, 0.5, 2];
      points[3].beta = [140, 0, null];
      estimates.at(-1).smile = { shape: 'flat', pValue: 0.2 };
    });
    const { page } = await open(changed, 'GAP');
    expect(await chart(page, 'Reversion speed β through time').innerText()).toContain(
      'One value lies beyond the axis, as far as 140 /yr',
    );
    expect(await tile(page, 'Shape of vol')).toBe('No clear shape');
    const { vol } = made.estimates.findLast(({ symbol }) => symbol === 'GAP');
    const vols = chart(page, 'Vol through time');
    expect(await readOut(vols, 'End')).toContain(`window: ${(100 * vol.value).toPrecision(3)} bp/√yr`);
    expect((await downloaded(vols)).at(-1).split(',')[2]).toBe(
      String(Number((100 * vol.value).toPrecision(14))),
    );
  });

  it('shows a past date, and says why a figure is absent, with no program words', async () => {
    const { page, faults } = await open(made, 'POLICY');
    const regimes = await page.locator('.table', { hasText: 'Regimes in the window' }).innerText();
    expect([await tile(page, 'Regime'), regimes.includes('100.0%')]).toEqual(['Rarely moves', false]);
    expect(regimes).toMatch(/unchanged\s+98\.\d%/);
    expect(await page.innerText('main')).not.toMatch(PROGRAM_WORDS);
    await page.getByLabel('As of').fill('2021-02-10');
    await poll(() => page.innerText('main')).toContain('As it stood on 2021-01-31');
    expect(await tile(page, 'Rate')).toBe('2.500');

    await page.goto(`${made.url}#symbol=CONSTANT`);
    await poll(() => chart(page, 'Smile').textContent()).toContain('The rate is constant');
    expect(await page.innerText('main')).not.toMatch(PROGRAM_WORDS);
    expect(faults).toEqual([]);
  });

  it('prints every symbol on A4, in light colours, with whole tables and each chart up to its last date', async () => {
    const { page, faults } = await open(made, 'POLICY', {
      colorScheme: 'dark',
      viewport: { width: 1920, height: 1000 },
    });
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    await page.emulateMedia({ media: 'print' });
    await page.setViewportSize({ width: Math.floor((186 / 25.4) * 96), height: 1000 });
    const headings = await page.locator('h2:visible').allTextContents();
    expect(headings).toEqual([
      'Morning view',
      expect.stringContaining('</script><img'),
      'CONSTANT',
      'GAP',
      'POLICY',
    ]);
    const { ink, cut } = await page.evaluate(() => ({
      ink: getComputedStyle(document.querySelector('#paper td')).color,
      cut: [...document.querySelectorAll('#paper :is(table, canvas)')].filter(
        (each) =>
          each.getBoundingClientRect().right >
          Math.min(innerWidth, each.closest('.card').getBoundingClientRect().right),
      ).length,
    }));
    expect({ ink, cut }).toEqual({ ink: 'rgb(26, 33, 43)', cut: 0 });
    const heatMap = chart(page, 'Smile through time', '#paper article:has(h2:text-is("GAP"))');
    expect(await heatMap.innerText()).toContain('to 2024-02-08');
    expect(await colouredShare(heatMap, 0.98, 1)).toBeGreaterThan(0.02);
    expect([await page.locator('img').count(), faults]).toEqual([0, []]);
  });

  it('bears the estimates of an earlier release, and the fields, notes and alerts of a later one', async () => {
    const changed = edited(made, (symbol) => {
      const last = Object.assign(symbol.estimates.at(-1), {
        forecast: undefined,
        alerts: [],
        skew: { value: 1 },
      });
      last.notes.push({ code: 'new-code', field: 'skew', message: '<i>new</i>' });
      for (const point of symbol.points) point.forecastVol = null;
      symbol.alerts = [{ kind: 'constructor', time: last.time, message: '<img src=x>' }];
    });
    const { page, faults } = await open(changed, 'GAP');
    expect(await page.textContent('.alerts')).toBe('2024-02-08● Constructor<img src=x>');
    const text = await page.innerText('main');
    expect(text).toContain('Note. <i>new</i>.');
    expect(text).not.toMatch(/[Vv]ol now|undefined|NaN/);
    expect(faults).toEqual([]);
  });
});

describe.skipIf(!hasBrowser)('the report', () => {
  it('shows every optional section of a half-life run in decimals, with units and equations, to any reader', async () => {
    const file = join(scratchFolder(), 'decimal.csv');
    const rows = Array.from({ length: 400 }, (_, day) => [
      new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10),
      Math.max(0.032, wavyRate(day) / 100),
      day % 7,
    ]);
    writeFileSync(file, `Title,Three-month <b>bills</b>,Day\ndate,A,weekday\n${rows.join('\n')}`);
    const sections = [
      '--with',
      'yields,implied-smile,durations,covariates',
      '--floor',
      '0.032',
      '--covariate',
      'weekday',
    ];
    const made = await report([
      file,
      '--column',
      'A',
      '--unit',
      'decimal',
      '--half-life',
      '6mo',
      ...sections,
    ]);
    const [last] = made.estimates;
    const { page, faults } = await open(made, 'A', { colorScheme: 'dark' });
    expect(await page.textContent('.label')).toBe('Three-month <b>bills</b>');
    expect(await page.textContent('.window')).toMatch(
      /^Weighted towards 2021-02-03 with a half-life of 18\d days/,
    );
    expect(
      await Promise.all(
        ['Rate', 'Vol over the window', 'Floor', 'At the floor', 'Median spell'].map((name) =>
          tile(page, name),
        ),
      ),
    ).toEqual([
      (100 * last.level.last).toFixed(3),
      (1e4 * last.vol.value).toPrecision(3),
      '3.200',
      (100 * last.floor.censoredShare).toFixed(1),
      String(last.durations.median.value),
    ]);
    expect(await readOut(chart(page, 'Zero-coupon yields'), 'End')).toContain(
      `yield: ${(100 * last.yields.yield.at(-1)).toFixed(3)}%`,
    );
    expect(await readOut(chart(page, 'Quantile fan'), 'End')).toContain(
      `median: ${(100 * last.yields.quantiles.at(-1).rate[2]).toFixed(3)}%`,
    );
    const high = (100 * (last.level.last + last.forecast.horizons[1].moves.at(-1))).toFixed(3);
    expect(await readOut(chart(page, 'Forecast fan'), 'End')).toMatch(
      new RegExp(`^Ahead: 10 days[^]*1% to 99%: \\S+ to ${high}%`),
    );
    const text = await page.innerText('main');
    for (const words of [
      'slope on weekday',
      'σ√r dB',
      'r = max(floor, s)',
      'Priced on the smile as σ(r)',
      '--half-life 6mo',
      'need more than one estimate',
    ])
      expect(text).toContain(words);
    expect(text).not.toMatch(PROGRAM_WORDS);
    expect([await accessibilityFaults(page), faults]).toEqual([[], []]);
  });

  it('shows a basket by tenor, as the terminal does, and a spread and a book in their own units', async () => {
    const rateOn = (day, at) => wavyRate(day) + 0.05 * Math.sin((2 + at) * day * day);
    const file = ticksFile('curve.ndjson', ['US10Y', 'US3M', 'US2Y'], 200, rateOn);
    const args = [
      file,
      '--unit',
      'percent',
      '--basket',
      'UST',
      '--basket',
      'S=US10Y:1,US2Y:-1',
      '--basket',
      'BOOK=US10Y:8000,US2Y:-2000',
      '--only',
      'basket,vol',
    ];
    const made = await report(args);
    const { members, vol, correlation, contributions } = made.estimates.find(
      ({ symbol }) => symbol === 'UST',
    ).basket;
    const places = ['US3M', 'US2Y', 'US10Y'].map((name) => members.indexOf(name));
    const { page, faults } = await open(made, 'UST');
    expect(await readOut(chart(page, 'Vol by tenor'), 'End')).toBe(
      `Tenor: 10y\nvol: ${(100 * vol[places[2]]).toPrecision(3)} bp/√yr`,
    );
    expect(await readOut(chart(page, 'Shares of the risk'), 'Home')).toContain(
      `${(100 * contributions[places[0]]).toFixed(1)}%`,
    );
    const row = places.map((at) => correlation[places[0]][at].toFixed(2));
    expect(
      await page.locator('[aria-label=Correlations] tbody tr').first().locator('td').allTextContents(),
    ).toEqual(row);
    expect(await page.innerText('main')).toContain(
      '{"basket":["UST","S=US10Y:1,US2Y:-1","BOOK=US10Y:8000,US2Y:-2000"]} as a config file',
    );
    const { stdout } = await runCommand(['replay', ...args, '--format', 'table']);
    expect(stdout).toMatch(new RegExp(`3m +${row.join(' +')}`));
    expect(stdout).toMatch(/^BOOK .* bp×weight$/m);
    expect([await accessibilityFaults(page), faults]).toEqual([[], []]);

    const [long, short] = [0, 2].map((at) => 100 * rateOn(199, at));
    await page.goto(`${made.url}#symbol=BOOK&compare=S&compare=UST`);
    await poll(() => page.locator('.morning tbody [data-heading=rate]').allTextContents()).toEqual([
      `${Math.round(8000 * long - 2000 * short).toLocaleString('en')} bp×weight`,
      `${(long - short).toPrecision(4).replace('-', '−')} bp`,
      expect.stringMatching(/^\d\.\d{3}%$/),
    ]);
    expect(await page.innerText('[aria-label=Members]')).toContain('vol, bp/√yr');
    expect(await page.innerText('main')).toContain('"S" has another unit');
  });

  it('leaves out what --only does, and says which symbols it leaves out or end early', async () => {
    const symbols = Array.from({ length: 103 }, (_, at) => (at < 4 ? `US${at + 1}Y` : `S${at}`));
    const file = ticksFile('only.ndjson', symbols, 40, (day, at) =>
      at || day < 30 ? wavyRate(day) : undefined,
    );
    const made = await report([file, '--only', 'durations,vol', '--every', '2w']);
    const { page, faults } = await open(made, 'S42');
    expect(await page.locator('main h4:visible').allTextContents()).toEqual([
      'Rate through time',
      'Vol through time',
      'Length of quiet spells',
    ]);
    expect(await page.innerText('main')).not.toMatch(/cannot tell|at this level/i);
    expect([await page.textContent('#warning'), faults]).toEqual([
      expect.stringContaining('leaves out 3'),
      [],
    ]);

    await page.getByLabel('Compare with', { exact: true }).selectOption('US1Y');
    await poll(() => page.textContent('.caution')).toMatch(/"US1Y" is for 2020-01-30: ends 10 days early/);
    await page.click('text=← Morning view');
    expect(await chart(page, 'Rates').innerText()).toContain('Left out, as they end earlier: US1Y.');
  });

  it.skipIf(!hasData)('holds 70 years of T-bills in under 5 MB, and says what it thins', async () => {
    const made = await report([dataFile('fred-dtb3.csv'), '--unit', 'percent', '--every', '3w']);
    expect(made.bytes).toBeLessThan(5e6);
    const { page, faults } = await open(made, 'DTB3');
    const heatMap = chart(page, 'Smile through time');
    expect(await readOut(heatMap, 'Home')).toMatch(/^1954-/);
    expect(await heatMap.innerText()).toMatch(/Thinned to [\d,]+ of 1,2\d\d estimates/);
    await page.getByLabel('As of').fill('1990-06-30');
    await poll(() => page.innerText('main')).toMatch(
      /As it stood on 1990-0[2-6]-.*holds all figures for \d+ of 1,2\d\d dates/,
    );
    expect(faults).toEqual([]);
  });
});
