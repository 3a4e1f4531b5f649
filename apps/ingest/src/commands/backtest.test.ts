import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { hasBrowser, launchBrowser } from '@driftline/testing/browser';
import { parseLines, runCommand, scratchFolder } from '@driftline/testing/command';
import { hostileSymbol } from '@driftline/testing/serving';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { describe, expect, it, onTestFinished } from 'vitest';

const folder = scratchFolder();
const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
const ticksFile = (name, ticks) => file(name, ticks.map((tick) => JSON.stringify(tick)).join('\n'));
const dayOf = (day) => Date.UTC(2019, 0, 1 + day);

function walk(symbol, times, sizeAt = () => 1) {
  const random = seededRandom(3);
  let rate = 4;
  return times.map((time, at) => ({ symbol, time, rate: (rate += 0.04 * sizeAt(at) * random.normal()) }));
}

async function output(...args) {
  const { status, stdout, stderr } = await runCommand(args);
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Scores replay's own estimates, with none of the backtest's code. `breaks` says where no move leads from one time to the next. */
async function expectReplayScored(args, { warmUp, breaks }) {
  const published = parseLines(await output('replay', ...args, '--every', 'step', '--only', 'forecast'));
  const results = parseLines(await output('backtest', ...args, '--warm-up', String(warmUp)));
  // A correction's estimate replaces the one before it.
  const estimates = [...new Map(published.map((each) => [Date.parse(each.time), each]))];
  const isMove = estimates.map(([time], at) => at > 0 && !breaks(estimates[at - 1][0], time));
  const first = estimates.findIndex(([, { window }]) => window.observations > warmUp);
  expect(results.length).toBeGreaterThan(1);

  for (const [place, { steps, total }] of results.entries()) {
    const misses = [];
    for (let at = first; at + steps < estimates.length; at++) {
      const { forecast, level } = estimates[at][1];
      if (!forecast || isMove.slice(at + 1, at + steps + 1).includes(false)) continue;
      const change = estimates[at + steps][1].level.last - level.last;
      misses.push(
        forecast.horizons[place].moves.map((quantile, index) => [
          forecast.probabilities[index],
          change - quantile,
        ]),
      );
      at += steps - 1;
    }
    const losses = misses.flat().map(([p, miss]) => Math.max(p * miss, (p - 1) * miss));
    expect(total.outcomes).toBe(misses.length);
    expect(total.loss.forecast).toBeCloseTo(losses.reduce((a, b) => a + b) / losses.length, 14);
    for (const { probability, exceptions } of total.coverage)
      expect(misses.flat().filter(([p, miss]) => p === probability && miss * (p - 0.5) > 0)).toHaveLength(
        exceptions,
      );
  }
}

describe('the forecasts that are scored are those that replay publishes', () => {
  it('for fixings, with events, a roll, gaps and a correction', async () => {
    const days = [...Array(760).keys()].filter((day) => (day < 300 || day > 314) && (day < 500 || day > 560));
    const ticks = walk('A', days.map(dayOf), (at) => (days[at] % 17 ? 1 : 5));
    for (const tick of ticks) if (tick.time >= dayOf(403)) tick.rate += 3;
    ticks.splice(200, 0, { ...ticks[200], rate: 9 });
    const events = [
      ...Array.from({ length: 50 }, (_, at) => ({ time: dayOf(17 * at), kind: 'meeting' })),
      { time: dayOf(403), kind: 'roll', symbol: 'A' },
      { time: dayOf(450), kind: 'roll', symbol: 'B' },
    ];
    const config = file(
      'events.json',
      JSON.stringify({ events, symbols: { A: { forecastSteps: [1, 7, 30] } } }),
    );
    await expectReplayScored([ticksFile('fixings.ndjson', ticks), '--config', config], {
      warmUp: 60,
      breaks: (from, to) => to - from > 10 * DAY || to === dayOf(403),
    });
  });

  it('for intraday sessions, with silent steps', async () => {
    const times = [0, 1, 2, 3].flatMap((day) =>
      [...Array(150).keys()].flatMap((step) => (step % 23 === 5 ? [] : dayOf(day) + (480 + step) * MINUTE)),
    );
    await expectReplayScored([ticksFile('sessions.ndjson', walk('A', times))], {
      warmUp: 40,
      breaks: (from, to) => to - from > MINUTE,
    });
  });
});

const days = [...Array(800).keys()].map(dayOf);
const book = ticksFile(
  '<i>book.ndjson',
  [
    ...walk(hostileSymbol, days, (at) => (at > 400 && at < 700 && at % 20 === 0 ? 30 : 1)),
    ...days.map((time) => ({ symbol: '=FLAT', time, rate: 2 })),
    ...walk('NEW', days.slice(-50)),
  ].sort((a, b) => a.time - b.time),
);

it('prints a table in which symbols stay text, and says why a series has no score', async () => {
  const table = await output('backtest', book, '--format', 'table', '--unit', 'percent');
  expect(table).toMatch(/1 step: 549 outcomes, 2019-09-09 to 2021-03-10/);
  expect(table).toMatch(/10 steps: 54 non-overlapping outcomes/);
  expect(table).toMatch(/loss, bp/);
  expect(table).toMatch(/=FLAT {2}1 step: nothing to score\n.*changed on only 0.0%/);
  expect(table).toMatch(/NEW {2}1 step: nothing to score\n.*49 moves/);
  expect(table.replaceAll('\n', '')).not.toMatch(/NaN|undefined|\p{Cc}/u);
});

it('gives the same figures as CSV and NDJSON, from the date asked for', async () => {
  const args = [
    'backtest',
    book,
    '--score-from',
    '2020-01-01',
    '--to',
    '2020-12-31',
    '--forecast-steps',
    '1',
  ];
  const [{ total }] = parseLines(await output(...args));
  const { data, errors } = Papa.parse((await output(...args, '--format', 'csv')).trim(), { header: true });
  expect(errors).toEqual([]);
  expect(total.outcomes).toBe(366);
  expect(data.map(({ year }) => year)).toEqual([...Array(6).fill('all'), '2020', '2020', 'all']);
  expect(data[5]).toMatchObject({
    probability: '0.99',
    exceptions: String(total.coverage[5].exceptions),
    'kupiec.p': String(total.coverage[5].kupiec.p),
    'loss.ewma': String(total.loss.ewma),
  });
  expect(data.at(-1)).toMatchObject({ symbol: "'=FLAT", outcomes: '0', zone: '', notes: 'rarely-moves' });
});

it.each([
  [['--window', '5y'], /unknown option '--window'/],
  [['--warm-up', 'soon'], /--warm-up "soon"/],
  [['--report', book], /would overwrite an input/],
])('refuses %j', async (args, message) => {
  expect(await runCommand(['backtest', book, ...args])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

it.skipIf(!hasBrowser)(
  'writes a report that draws the scores, loads nothing and shows names as text',
  async () => {
    const path = join(folder, 'report.html');
    const [{ total, years }] = parseLines(
      await output('backtest', book, '--unit', 'percent', '--report', path),
    );
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const [url, faults] = [pathToFileURL(path).href, []];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => request.url() === url || faults.push(request.url()));
    await page.goto(url);

    expect(await page.locator('canvas').count()).toBe(6);
    expect(await page.textContent('#title')).toBe('Backtest of <i>book.ndjson');
    expect(await page.textContent('h2')).toContain('</script><img');
    expect(await page.locator('img').count()).toBe(0);
    expect(await page.locator('.facts:visible').textContent()).toMatch(
      /Files<i>book.ndjson.*Options--unit percent/,
    );
    expect(await page.locator('.table td').first().textContent()).toBe(String(total.coverage[0].exceptions));
    const redPixels = (canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && red > 180 && data[at + 1] < 60 && data[at + 3] > 200)
        .length;
    };
    expect(await page.locator('canvas').first().evaluate(redPixels)).toBeGreaterThan(
      5 * total.coverage[0].exceptions,
    );

    const byYear = page.locator('figure', { hasText: 'Exceptions by year, 1 step' });
    for (const key of ['Home', 'ArrowRight', 'ArrowRight']) await byYear.locator('.plot').press(key);
    const [below, above] = years[1].coverage;
    expect(await byYear.locator('.readout').textContent()).toContain(
      `Of 366: ${above.exceptions} above (${above.zone}), ${below.exceptions} below (${below.zone})`,
    );

    await page.getByRole('link', { name: '=FLAT' }).click();
    await expect.poll(() => page.innerText('main')).toContain('too few to forecast from');
    expect(await page.locator('canvas').count()).toBe(0);
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    expect(await page.locator('#paper h2').count()).toBe(await page.locator('#content nav li').count());
    expect(faults).toEqual([]);
  },
);
