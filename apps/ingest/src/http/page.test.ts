// The live page and the report, from the built command, in Chromium.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Archive } from '@driftline/dashboard';
import { hasBrowser, launchBrowser } from '@driftline/testing/browser';
import { parseLines, runCommand, scratchFolder } from '@driftline/testing/command';
import { dataFile, hasData } from '@driftline/testing/data';
import { hostileSymbol, startServing } from '@driftline/testing/serving';
import { sampleEstimate } from '@driftline/samples';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';

const browser = hasBrowser ? await launchBrowser() : undefined;
afterAll(() => browser?.close());

const folder = scratchFolder();
const poll = (read) => expect.poll(read, { timeout: 30_000 });

/** Opens a page, and notes its errors and whatever it loads from elsewhere. */
async function open(url, options) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}

async function serve(args, env) {
  const server = await startServing(args, env);
  onTestFinished(() => server.stop());
  return server;
}

/** A file of daily ticks: for each symbol, `days` values of `rateOn`. */
function ticksFile(name, symbols, days, rateOn = (day) => 4 + Math.sin(day / 9) + 0.1 * Math.sin(day * day)) {
  const ticks = Array.from({ length: days }, (_, day) =>
    symbols.map((symbol) => JSON.stringify({ symbol, time: Date.UTC(2020, 0, 1 + day), rate: rateOn(day) })),
  );
  writeFileSync(join(folder, name), ticks.flat().join('\n'));
  return join(folder, name);
}

async function report(args) {
  const path = join(folder, 'report.html');
  const { status, stdout, stderr } = await runCommand(['replay', ...args, '--report', path]);
  expect(status, stderr).toBe(0);
  return { url: pathToFileURL(path).href, bytes: statSync(path).size, last: parseLines(stdout).at(-1) };
}

const card = (page, title) =>
  page.locator('figure', { has: page.getByRole('heading', { name: title, exact: true }) });
const tile = (page, name) => page.locator('#figures > div', { hasText: name }).locator('b').textContent();

/** The share of a chart that is painted in colour, and not in the greys of its axes. */
const colouredShare = (chart) =>
  chart.locator('canvas').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return (
      data.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 60).length / (data.length / 4)
    );
  });

async function readOut(chart, key) {
  await chart.locator('.plot').press(key);
  return chart.locator('.readout').textContent();
}

describe.skipIf(!hasBrowser)('the live page', () => {
  it('is full of history at once, moves, and follows the keyboard and the theme', async () => {
    const { page, faults } = await open((await serve(['demo', '--port', '0'])).url);
    const heatMap = card(page, 'Smile through time');
    const [first, last] = [await readOut(heatMap, 'Home'), await readOut(heatMap, 'End')].map((text) =>
      Date.parse(text.slice(0, 10)),
    );
    expect(last - first).toBeGreaterThan(5 * 365 * 864e5);
    expect(await colouredShare(heatMap)).toBeGreaterThan(0.05); // the rate's line alone gives none
    expect(await page.locator('canvas').count()).toBe(6);
    expect(await page.locator('#models tbody th').allTextContents()).toEqual(['Vasicek', 'CIR', 'CKLS']);

    const window = await page.textContent('#window');
    await poll(() => page.textContent('#window')).not.toBe(window);

    const symbols = await page.locator('nav button b').allTextContents();
    await page.locator('nav button').first().press('ArrowDown');
    await poll(() => page.textContent('#symbol')).toBe(symbols[1]);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await page.press('#theme', 'Enter');
    expect(await background()).toBe(light);

    await page.setViewportSize({ width: 360, height: 700 });
    await poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(faults).toEqual([]);
  });

  it('keeps an alert in view after its estimate has gone, and marks it on the chart', async () => {
    const server = await serve(['ingest', '--feed', '-', '--unit', 'percent', '--port', '0']);
    const send = (from, to) => {
      for (let day = from; day < to; day++) {
        const rate = 4 + 0.02 * Math.sin(day * day) + (day >= 100 ? 1 : 0) + (day >= 200 ? -3 : 0);
        server.process.stdin.write(
          `${JSON.stringify({ symbol: 'A', time: Date.UTC(2020, 0, 1 + day), rate })}\n`,
        );
      }
    };
    send(0, 195);
    const { page, faults } = await open(server.url);
    const extremes = () =>
      page.locator('#alerts li', { hasText: 'Extreme move' }).locator('time').allTextContents();
    await poll(() => page.textContent('#window')).toContain('195 observations');
    expect(await extremes()).toEqual(['2020-04-10']);
    send(195, 201);
    await poll(extremes).toEqual(['2020-07-19', '2020-04-10']);
    const chart = card(page, 'Vol through time');
    expect(await readOut(chart, 'End')).toMatch(/Vol now: [^]*Window: [^]*◆ Extreme move/);
    send(201, 204);
    await poll(() => page.textContent('#window')).toContain('204 observations');
    expect(await extremes()).toEqual(['2020-07-19', '2020-04-10']);

    const { forecast } = await (await fetch(`${server.url}/v1/estimates/A`)).json();
    const now = await tile(page, 'Vol now');
    expect(Number(now.replace(',', '')) / (100 * forecast.vol.value)).toBeCloseTo(1, 2);
    await poll(() => page.textContent('nav button')).toContain(`vol now ${now} bp`);
    expect(faults).toEqual([]);
  });

  it('asks for the token, and outlives its server', async () => {
    const env = { DRIFTLINE_TOKEN: 'a-token-for-this-test' };
    const replay = (days, port) =>
      serve(['replay', ticksFile('a.ndjson', ['A'], days), '--every', '1w', '--port', port], env);
    const first = await replay(60, '0');
    const { page } = await open(first.url);
    await page.fill('#token', env.DRIFTLINE_TOKEN);
    await page.press('#token', 'Enter');
    await poll(() => page.textContent('#window')).toContain('60 observations');

    await first.stop();
    await poll(() => page.textContent('#status')).toBe('Reconnecting');
    await replay(90, new URL(first.url).port);
    await poll(() => page.textContent('#window')).toContain('90 observations');
    await poll(() => page.textContent('#status')).toBe('Connected');
  });
});

describe.skipIf(!hasBrowser)('the report', () => {
  it('shows a hostile symbol as text, as the live page does', async () => {
    const args = [ticksFile('<b>.ndjson', [hostileSymbol], 60), '--every', '1w'];
    for (const { url } of [await report(args), await serve(['replay', ...args, '--port', '0'])]) {
      const { page, faults } = await open(url);
      await poll(() => page.textContent('#symbol')).toContain(
        '</script><img src=x onerror="document.title=1"><!--',
      );
      expect(await page.textContent('#symbol')).toContain('\\u001b[31m');
      expect(await page.textContent('#title')).toBe('<b>.ndjson');
      expect([await page.locator('img').count(), faults]).toEqual([0, []]);
    }
  });

  it('shows a rate in decimals as percent and basis points, with every optional chart', async () => {
    const file = ticksFile(
      'decimal.ndjson',
      ['A'],
      400,
      (day) => 0.04 + 0.01 * Math.sin(day / 9) + 0.001 * Math.sin(day * day),
    );
    const { url, last } = await report([
      file,
      '--unit',
      'decimal',
      '--with',
      'yields,implied-smile,durations',
    ]);
    const { page, faults } = await open(url);
    expect(Number(await page.locator('#figures b').first().textContent())).toBeCloseTo(
      100 * last.level.last,
      3,
    );
    expect(await tile(page, 'Vol over the window')).toBe((1e4 * last.vol.value).toPrecision(3));
    expect(await readOut(card(page, 'Zero-coupon yields'), 'End')).toContain(
      `Yield: ${(100 * last.yields.yield.at(-1)).toPrecision(3)}`,
    );
    expect([await page.locator('canvas').count(), faults]).toEqual([5, []]);
    expect(await page.isVisible('#no-history')).toBe(true);
  });

  it('shows a section from its own view, and leaves out what --only does', async () => {
    const file = ticksFile('only.ndjson', ['A'], 400);
    const { url, last } = await report([file, '--only', 'durations,vol', '--every', '1mo']);
    const { page, faults } = await open(url);
    expect(await page.locator('#figures dt').allTextContents()).toEqual(['Rate', 'Vol over the window']);
    expect(await page.locator('main h3:visible').allTextContents()).toEqual([
      'Vol through time',
      'Time to the next move',
      'Details',
    ]);
    expect(await page.textContent('#details')).toContain(`over ${last.durations.spells} spells`);
    expect(await readOut(card(page, 'Time to the next move'), 'Home')).toContain(
      `Survival: ${(100 * last.durations.survival[0].probability.value).toPrecision(3)}`,
    );
    expect(await page.innerText('main')).not.toMatch(/see the notes|cannot tell|At the level/);
    expect(faults).toEqual([]);
  });

  it('bears a later release’s fields and note codes', async () => {
    const { url } = await report([ticksFile('later.ndjson', ['A'], 60)]);
    const later = '"skew":{"value":1},"notes":[{"code":"new-code","field":"skew","message":"<i>new</i>"},';
    writeFileSync(new URL(url), readFileSync(new URL(url), 'utf8').replace('"notes":[{', `${later}{`));
    const { page, faults } = await open(url);
    expect(await page.textContent('#notes')).toContain('<i>new</i>. (skew)');
    expect([await page.locator('canvas').count(), faults]).toEqual([2, []]);
  });

  it('shows estimates that have no forecast or alerts, and alerts of a kind that it does not know', async () => {
    const { url } = await report([ticksFile('stored.ndjson', ['A'], 60)]);
    const estimates = [1, 2, 3].map((sequence) => ({
      ...sampleEstimate('A', sequence),
      forecast: undefined,
      alerts: undefined,
    }));
    async function show() {
      const archive = new Archive({ bytes: Infinity });
      for (const estimate of estimates) archive.add(estimate);
      const series = [
        { estimate: estimates.at(-1), points: archive.points('A'), alerts: archive.alerts('A') },
      ];
      const data = JSON.stringify({ overview: archive.overview(), series, omitted: 0 });
      writeFileSync(
        new URL(url),
        readFileSync(new URL(url), 'utf8').replace(/(?<=id="data">).*(?=<\/script>)/, data),
      );
      return open(url);
    }
    const stored = await show();
    expect(await stored.page.textContent('nav button')).toContain('window vol');
    expect(await readOut(card(stored.page, 'Vol through time'), 'End')).toContain('Window: ');
    expect(await stored.page.innerText('body')).not.toMatch(/vol now|Recent alerts|undefined|NaN/i);

    estimates[1].alerts = [{ kind: 'constructor', time: estimates[1].time, message: '<img src=x>' }];
    const later = await show();
    expect(await later.page.textContent('#alerts')).toBe('2020-01-03● Constructor<img src=x>');
    expect([...stored.faults, ...later.faults]).toEqual([]);
  });

  it('says why a constant rate has no curves, and which symbols it leaves out', async () => {
    const symbols = Array.from({ length: 103 }, (_, index) => `S${index}`);
    const { page, faults } = await open(
      (await report([ticksFile('flat.ndjson', symbols, 40, () => 5), '--every', '1w'])).url,
    );
    expect(await card(page, 'Smile').textContent()).toContain('The rate is constant');
    expect(await page.innerText('main')).toContain('leaves out 3');
    expect(await page.innerText('main')).not.toMatch(/NaN|undefined|null/);
    await page.fill('#filter', 's42');
    await page.click('nav button');
    await poll(() => page.textContent('#symbol')).toBe('S42');
    expect(faults).toEqual([]);
  });

  it.skipIf(!hasData)('holds 70 years of T-bills in under 5 MB, and zooms', async () => {
    const { url, bytes } = await report([dataFile('fred-dtb3.csv'), '--unit', 'percent', '--every', '2w']);
    expect(bytes).toBeLessThan(5e6);
    const { page, faults } = await open(url, { viewport: { width: 1400, height: 1200 } });
    const heatMap = card(page, 'Smile through time');
    expect(await readOut(heatMap, 'Home')).toMatch(/^1954-/);

    const { x, y, width } = await heatMap.locator('.u-over').boundingBox();
    await page.mouse.move(x + width / 2, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.75, y + 50, { steps: 3 });
    await page.mouse.up();
    await page.mouse.move(x + 2, y + 50);
    await poll(() => heatMap.locator('.readout').textContent()).toMatch(/^19(88|89|90)-/);
    expect(faults).toEqual([]);
  });
});

it.skipIf(!hasBrowser)("the report and the live page show a file's label as text", async () => {
  const file = join(folder, 'labelled.csv');
  writeFileSync(file, 'Title,Three-month <b>bills</b>\ndate,X3\n2023-05-01,4.5\n2023-05-02,4.6\n');
  for (const { url } of [await report([file]), await serve(['replay', file, '--port', '0'])]) {
    const { page } = await open(url);
    await poll(() => page.locator('#label:visible').textContent()).toBe('Three-month <b>bills</b>');
  }
});
