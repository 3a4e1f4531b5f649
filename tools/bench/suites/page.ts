// The morning view of 2,000 symbols, while each gets a new estimate every two seconds; and the report for 70 daily years.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hasBrowser, launchBrowser } from '@driftline/testing/browser';
import { runCommand, scratchFolder } from '@driftline/testing/command';
import { timeOf, wavyRate } from '@driftline/testing/page';
import { startServing } from '@driftline/testing/serving';
import type { Page } from 'playwright-core';
import { type Race, time } from '../harness.ts';

const SYMBOLS = Array.from({ length: 2000 }, (_, index) => `C${Math.floor(index / 10)}_${1 + (index % 10)}Y`);
const HISTORY_DAYS = 30;
const BEAT = 2000;

const ticksOn = (day: number): string =>
  SYMBOLS.map(
    (symbol, at) => `${JSON.stringify({ symbol, time: timeOf(day), rate: wavyRate(day + at) })}\n`,
  ).join('');

/** Milliseconds from each of some actions to the frame that shows its result. */
async function responses(page: Page, act: (turn: number) => void): Promise<number[]> {
  const samples: number[] = [];
  for (let turn = 0; turn < 9; turn++) {
    const start = await page.evaluate<number>(
      `(() => { const start = performance.now(); (${String(act)})(${turn}); return start; })()`,
    );
    samples.push(
      await page.evaluate<number>(
        `new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - ${start}))))`,
      ),
    );
  }
  return samples;
}

/** Milliseconds for which the page's thread is busy in each of some beats. */
async function busyTimes(page: Page): Promise<number[]> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const totals: number[] = [];
  for (let beat = 0; beat <= 5; beat++) {
    const { metrics } = await session.send('Performance.getMetrics');
    totals.push(1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN));
    await page.waitForTimeout(BEAT);
  }
  return totals.slice(1).map((total, at) => total - totals[at]);
}

async function* morningView(): AsyncGenerator<Race> {
  if (!hasBrowser) return;
  const server = await startServing([
    'ingest',
    '--feed',
    '-',
    '--unit',
    'percent',
    '--only',
    'vol,forecast,alerts',
    '--port',
    '0',
  ]);
  let day = 0;
  while (day < HISTORY_DAYS) server.process.stdin.write(ticksOn(day++));
  const browser = await launchBrowser();
  const page = await browser.newPage();
  async function open(): Promise<void> {
    await page.goto(server.url);
    await page.getByText('1 to 50 of 2,000').waitFor({ timeout: 120_000 });
  }
  await open();
  const feed = setInterval(() => server.process.stdin.write(ticksOn(day++)), BEAT);

  const work = 'the morning view of 2,000 live symbols';
  yield { work, unit: 'ms to open and draw', ours: await time(open) };
  yield { work, unit: 'ms of the page’s CPU in 2 s', ours: await busyTimes(page) };
  yield {
    work,
    unit: 'ms to sort',
    ours: await responses(page, (turn) =>
      document.querySelectorAll<HTMLElement>('thead button')[turn].click(),
    ),
  };
  yield {
    work,
    unit: 'ms to filter',
    ours: await responses(page, (turn) => {
      const filter = document.querySelector('[type=search]') as HTMLInputElement;
      filter.value = `c${1 + turn}`;
      filter.dispatchEvent(new Event('input'));
    }),
  };
  clearInterval(feed);
  server.process.stdin.destroy(); // ticks may still be queued
  await browser.close();
  await server.stop();
}

async function* report(): AsyncGenerator<Race> {
  const path = join(scratchFolder(), 'report.html');
  const { stdout: input } = await runCommand(['simulate', '--steps', String(70 * 252)]);
  const replay = await runCommand(['replay', '-', '--every', '1d', '--format', 'csv', '--report', path], {
    input,
  });
  if (replay.status !== 0) throw new Error(replay.stderr);
  const work = 'the report for 70 daily years, estimated every day';
  yield { work, unit: 'MB', ours: [statSync(path).size / 1e6] };
  if (!hasBrowser) return;

  const browser = await launchBrowser();
  const page = await browser.newPage();
  const ours = await time(async () => {
    await page.goto('about:blank');
    await page.goto(`${pathToFileURL(path).href}#symbol=SIM`);
    await page.waitForSelector('canvas');
  });
  await browser.close();
  yield { work, unit: 'ms to open and draw', ours };
}

export default async function* dashboard(): AsyncGenerator<Race> {
  yield* morningView();
  yield* report();
}
