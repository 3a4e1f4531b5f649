// The live page, from the built command, in Chromium.
import { hasBrowser, launchBrowser } from '@driftline/testing/browser';
import {
  accessibilityFaults,
  chart,
  downloaded,
  openPage,
  readOut,
  ticksFile,
  tile,
  timeOf,
  wavyRate,
} from '@driftline/testing/page';
import { hostileSymbol, startServing } from '@driftline/testing/serving';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';

const browser = hasBrowser ? await launchBrowser() : undefined;
afterAll(() => browser?.close());

const poll = (read) => expect.poll(read, { timeout: 30_000 });
const hashOf = (page) => decodeURIComponent(new URL(page.url()).hash);
const listed = (page) => page.locator('#content .morning tbody a').allTextContents();

async function open(url, options) {
  const opened = await openPage(browser, url, options);
  onTestFinished(() => opened.page.close());
  return opened;
}

async function serve(args, env) {
  const server = await startServing(args, env);
  onTestFinished(() => server.stop());
  return server;
}

describe.skipIf(!hasBrowser)('a finished replay', () => {
  const symbols = ['US10Y', 'US3M', 'US2Y', hostileSymbol];
  let server;
  beforeAll(async () => {
    // Only the first has more estimates than a chart holds.
    const file = ticksFile('<b>.ndjson', symbols, 1500, (day, at) =>
      at && day < 1400 ? undefined : (1 + at) * wavyRate(day),
    );
    const options = ['--unit', 'percent', '--every', '1d', '--only', 'vol,forecast,alerts', '--port', '0'];
    server = await startServing(['replay', file, ...options]);
    await vi.waitUntil(
      async () => (await (await fetch(`${server.url}/v1/run`)).json()).state === 'finished',
      60_000,
    );
  });
  afterAll(() => server.stop());

  it('opens on the morning view, with tenors in order and its record, is not called current, and shows no symbol in place of another', async () => {
    const { page, faults } = await open(server.url);
    await poll(async () => (await listed(page)).slice(1)).toEqual(['US3M', 'US2Y', 'US10Y']);
    expect(await page.locator('tbody tr').last().innerText()).toContain(`${wavyRate(1499).toFixed(3)}%`);
    expect(await page.textContent('#status')).toBe('Finished, not live');
    const text = await page.innerText('main');
    expect(text).not.toMatch(/current/i);
    expect(text).toMatch(
      /<b>.ndjson[^]*2020-01-01 to 2024-02-08[^]*1,800 read, 1,800 used[^]*--every 1d[^]*Driftline \d/,
    );
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.locator('tbody a').first().click();
    await poll(() => page.textContent('h2')).toMatch(/^<\/script><img src=x [^]*\\u001b\[31m/);
    expect([await page.locator('img').count(), faults]).toEqual([0, []]);

    await page.goto(`${server.url}/#symbol=US1Y`);
    await poll(() => page.innerText('main')).toContain('There is no estimate for "US1Y"');
    expect(await page.locator('.tiles > div, canvas').count()).toBe(0);
  });

  it('shows a date as it stood, compares symbols, and goes back step by step', async () => {
    const { page, faults } = await open(`${server.url}/#symbol=US10Y`);
    await poll(() => tile(page, 'Rate')).toBe(wavyRate(1499).toFixed(3));
    await page.getByLabel('As of').fill('2023-12-31');
    await poll(() => tile(page, 'Rate')).toBe(wavyRate(1460).toFixed(3));
    const { forecast } = await (await fetch(`${server.url}/v1/estimates/US10Y?asOf=2023-12-31`)).json();
    expect(await tile(page, 'Vol now')).toBe((100 * forecast.vol.value).toPrecision(3));
    expect(await page.innerText('main')).toContain('As it stood on 2023-12-31');

    await page.getByLabel('The estimate after').click();
    await page.getByLabel('Compare with', { exact: true }).selectOption('US2Y');
    await poll(() => listed(page)).toEqual(['US10Y', 'US2Y']);
    expect(await page.locator('.morning tbody tr').last().innerText()).toContain(
      `${(3 * wavyRate(1461)).toFixed(3)}%`,
    );
    expect(await readOut(chart(page, 'Rates'), 'End')).toContain(`US2Y: ${(3 * wavyRate(1499)).toFixed(3)}%`);
    await page.getByLabel('1m: a month').click();
    expect(hashOf(page)).toBe('#symbol=US10Y&date=2024-01-01&from=2023-12-17&to=2024-01-17&compare=US2Y');
    await poll(() => readOut(chart(page, 'Rates'), 'Home')).toMatch(/^2023-12-17/);
    expect(await accessibilityFaults(page)).toEqual([]);

    for (let step = 0; step < 4; step++) await page.goBack();
    await poll(() => tile(page, 'Rate')).toBe(wavyRate(1499).toFixed(3));
    expect([await listed(page), faults]).toEqual([[], []]);
    await page.goto(`${server.url}/#symbol=US2Y&date=2021-01-01`);
    await poll(() => page.innerText('main')).toContain('has no estimate as early as that');
  });

  it('says that it thins, and reaches every date by keyboard', async () => {
    const { page } = await open(`${server.url}/#symbol=US10Y`);
    const rate = chart(page, 'Rate through time');
    await poll(() => rate.innerText()).toContain('Thinned to 1,024 of 1,481 estimates');
    await readOut(rate, 'End', '+');
    await poll(() => rate.innerText()).not.toContain('Thinned');
    expect(await readOut(rate, 'ArrowLeft')).toBe(`2024-02-07\nrate: ${wavyRate(1498).toFixed(3)}%`);

    // At the edge of the range, an arrow pans.
    const edge = Date.parse((await readOut(rate, 'Home')).slice(0, 10));
    const before = await rate.locator('.remarks').textContent();
    await readOut(rate, 'ArrowLeft');
    await poll(() => rate.locator('.remarks').textContent()).not.toBe(before);
    const day = (await readOut(rate, 'ArrowLeft')).slice(0, 10);
    expect(edge - Date.parse(day)).toBe(864e5);
    await readOut(rate, 'Enter');
    await poll(() => page.innerText('main')).toContain(`As it stood on ${day}`);
  });

  it('reads, zooms and chooses a date by touch at 390 px', async () => {
    const { page } = await open(`${server.url}/#symbol=US10Y`, {
      viewport: { width: 390, height: 1200 },
      hasTouch: true,
    });
    const rate = chart(page, 'Rate through time');
    const { x, y, width } = await rate.locator('.u-over').boundingBox();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    const browserSide = await page.context().newCDPSession(page);
    const touch = (type, ...shares) =>
      browserSide.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: shares.map((share, id) => ({ id, x: x + share * width, y: y + 60 })),
      });

    await touch('touchStart', 0.4, 0.6);
    await touch('touchMove', 0.2, 0.8);
    await touch('touchMove', 0, 1);
    await touch('touchEnd');
    await poll(() => hashOf(page)).toMatch(/from=2021-09-0\d&to=2022-06-\d\d$/); // 40% and 60% of the way from 2020-01-20
    await touch('touchStart', 0.1);
    await touch('touchMove', 0.5);
    await poll(() => rate.locator('.readout').textContent()).toMatch(/^2022-0[12]-/);
    await touch('touchCancel'); // lifting the finger may start a fling, and the browser swallows the tap that stops one
    await page.touchscreen.tap(x + width / 2, y + 60);
    await poll(() => hashOf(page)).toMatch(/date=2022-0[12]-/);
  });

  it('remembers its theme', async () => {
    const { page } = await open(server.url, { colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await page.press('#theme', 'Enter');
    const light = await background();
    await page.reload();
    expect([await background(), light === dark]).toEqual([light, false]);
  });
});

describe.skipIf(!hasBrowser)('the live page', () => {
  const feed = (...options) =>
    serve(['ingest', '--feed', '-', '--unit', 'percent', '--port', '0', ...options]);
  const send = (server, ticks) =>
    server.process.stdin.write(ticks.map((tick) => `${JSON.stringify(tick)}\n`).join(''));

  it('asks for the token, says when it is wrong, and shows nothing of an earlier run as current', async () => {
    const env = { DRIFTLINE_TOKEN: 'a-token-for-this-test' };
    const replay = (symbols, wrong, port) => {
      const file = ticksFile('a.ndjson', symbols, 60, (day) => wavyRate(day) + (day === 30 ? wrong : 0));
      return serve(
        ['replay', file, ...'--unit percent --every 1w --keep-prints --only vol --port'.split(' '), port],
        env,
      );
    };
    const first = await replay(['A', 'B'], 40, '0');
    const { port } = new URL(first.url);
    const { page } = await open(`${first.url}/#symbol=A`);
    for (const [token, status] of [
      ['not-the-token', 'Wrong token'],
      [env.DRIFTLINE_TOKEN, 'Finished, not live'],
    ]) {
      await page.fill('#token', token);
      await page.press('#token', 'Enter');
      await poll(() => page.textContent('#status')).toBe(status);
    }
    const vols = async () =>
      [
        await tile(page, 'Vol over the window'),
        /window: ([\d,]+)/.exec(await readOut(chart(page, 'Vol through time'), 'End'))[1],
      ].map((text) => Number(text.replaceAll(',', '')));
    expect(Math.min(...(await vols()))).toBeGreaterThan(5000);

    await first.stop();
    await poll(() => page.textContent('#warning')).toMatch(/cannot be reached.*may be outdated/);
    const second = await replay(['A', 'B'], 0, port);
    await poll(async () => Math.max(...(await vols()))).toBeLessThan(500);

    await second.stop();
    await page.getByLabel('Symbol', { exact: true }).selectOption('B');
    await poll(() => page.innerText('main')).toContain('cannot be shown until the server is back');
    expect(await page.locator('.tiles > div, canvas').count()).toBe(0);
    await replay(['A'], 0, port);
    await poll(() => page.innerText('main')).toContain('There is no estimate for "B"');
  });

  it('keeps an alert in view after its estimate has gone, and marks it on the chart', async () => {
    const server = await feed('--only', 'vol,forecast,alerts');
    const rateOn = (day) => 4 + 0.02 * Math.sin(day * day) + (day >= 100 ? 1 : 0) + (day >= 200 ? -3 : 0);
    const days = (from, to) =>
      Array.from({ length: to - from }, (_, at) => ({
        symbol: 'A',
        time: timeOf(from + at),
        rate: rateOn(from + at),
      }));
    send(server, days(0, 195));
    const { page, faults } = await open(`${server.url}/#symbol=A`);
    const extremes = () =>
      page.locator('.alerts li', { hasText: 'Extreme move' }).locator('time').allTextContents();
    await poll(() => page.textContent('.window')).toContain('195 observations');
    expect(await extremes()).toEqual(['2020-04-10']);
    send(server, days(195, 201));
    await poll(extremes).toEqual(['2020-07-19', '2020-04-10']);
    expect(await page.textContent('.alerts')).toMatch(/A move of −\d{3} bp/);
    const vol = chart(page, 'Vol through time');
    expect(await readOut(vol, 'End')).toMatch(/vol now: .* bp\/√yr[^]*◆ extreme move/);
    send(server, days(201, 204));
    await poll(() => page.textContent('.window')).toContain('204 observations');
    expect(await extremes()).toEqual(['2020-07-19', '2020-04-10']);
    expect((await downloaded(vol)).slice(-5).map((row) => row.slice(8, 10))).toEqual([
      '18',
      '19',
      '20',
      '21',
      '22',
    ]);
    await page.click('text=← Morning view');
    await poll(() => page.textContent('tbody mark')).toContain('extreme move');
    expect(faults).toEqual([]);
  });

  it('says when its feed has stopped', async () => {
    const server = await feed('--step', '1s', '--every', '1s', '--only', 'vol');
    const { page } = await open(server.url);
    const now = 1000 * Math.floor(Date.now() / 1000);
    send(
      server,
      Array.from({ length: 40 }, (_, at) => ({
        symbol: 'A',
        time: now + 1000 * (at - 39),
        rate: wavyRate(at),
      })),
    );
    await poll(() => page.textContent('#status')).toBe('Stalled');
    await poll(() => page.textContent('tbody')).toMatch(/stale, \d+ seconds old/);
    expect(await page.textContent('#warning')).toContain('not current');

    await page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    expect(await page.textContent('#status')).toBe('Paused');
  });

  it('sorts and filters over all of many symbols, and keeps a name in a download from becoming a formula', async () => {
    const symbols = Array.from({ length: 130 }, (_, index) => (index ? `S${index}` : '=A'));
    const file = ticksFile('many.ndjson', symbols, 22, (day, at) => wavyRate(day) + ((at * 37) % 130));
    const { url } = await serve(['replay', file, '--every', '1d', '--only', 'vol', '--port', '0']);
    const { page } = await open(url);
    await poll(() => page.textContent('#status')).toBe('Finished, not live');
    await poll(() => page.innerText('main')).toContain('1 to 50 of 130');
    await page.getByRole('button', { name: 'Next' }).click();
    expect((await listed(page))[0]).toBe('S50');
    await page.getByRole('button', { name: 'Rate', exact: true }).click();
    expect((await listed(page)).slice(0, 2)).toEqual(
      [129, 128].map((rank) => symbols.find((_, at) => (at * 37) % 130 === rank)),
    );
    await page.getByRole('searchbox').fill('s129');
    expect(await listed(page)).toEqual(['S129']);

    await page.goto(`${url}/#symbol=%3DA&compare=S1`);
    await page.getByRole('heading', { name: 'Compared' }).waitFor();
    const rows = await downloaded(chart(page, 'Rates'));
    const last = [0, 37].map((above) => Number((wavyRate(21) + above).toPrecision(14)));
    expect([rows[0], rows.at(-1)]).toEqual([
      `"Time, UTC","'=A, units","S1, units"`,
      `2020-01-22T00:00:00.000Z,${last}`,
    ]);
  });
});
