// Reading the dashboard in a browser, as its tests do.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { AxeResults } from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { scratchFolder } from './command.ts';

/** Opens a page, and notes its errors and whatever it loads from elsewhere. */
export async function openPage(
  browser: Browser,
  url: string,
  options?: BrowserContextOptions,
): Promise<{ page: Page; faults: string[] }> {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url.split('#')[0]) || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}

export const timeOf = (day: number): number => Date.UTC(2020, 0, 1 + day);
export const wavyRate = (day: number): number => 4 + Math.sin(day / 9) + 0.1 * Math.sin(day * day);

/** A file of daily ticks from 2020: for each symbol, `days` values of `rateOn`, but for those that are undefined. */
export function ticksFile(
  name: string,
  symbols: string[],
  days: number,
  rateOn: (day: number, index: number) => number | undefined = wavyRate,
): string {
  const ticks = Array.from({ length: days }, (_, day) =>
    symbols.map((symbol, index) => ({ symbol, time: timeOf(day), rate: rateOn(day, index) })),
  );
  const path = join(scratchFolder(), name);
  writeFileSync(
    path,
    ticks
      .flat()
      .flatMap((tick) => (tick.rate === undefined ? [] : JSON.stringify(tick)))
      .join('\n'),
  );
  return path;
}

export const chart = (page: Page, title: string, within = '#content'): Locator =>
  page.locator(`${within} figure`, { has: page.locator(`h4:text-is("${title}")`) });

/** The number on a tile. */
export const tile = (page: Page, name: string): Promise<string | null> =>
  page
    .locator('#content .tiles > div', { has: page.locator(`dt:text-is("${name}")`) })
    .locator('b')
    .textContent();

/** What a chart reads after some keys. */
export async function readOut(card: Locator, ...keys: string[]): Promise<string> {
  for (const key of keys) await card.locator('.plot').press(key);
  return (await card.locator('.readout').textContent()) ?? '';
}

/** The rows of a chart's download. */
export async function downloaded(card: Locator): Promise<string[]> {
  const [download] = await Promise.all([
    card.page().waitForEvent('download'),
    card.getByRole('button').click(),
  ]);
  return readFileSync(await download.path(), 'utf8')
    .slice(1)
    .split('\r\n');
}

/** The share of a chart, between two shares of its plot's width, that is painted in colour and not in the axes' greys. */
export function colouredShare(card: Locator, from = 0, to = 1): Promise<number> {
  return card.evaluate(
    (figure, [from, to]) => {
      const canvas = figure.querySelector('canvas') as HTMLCanvasElement;
      const { offsetLeft, offsetWidth, offsetHeight } = figure.querySelector('.u-over') as HTMLElement;
      const context = canvas.getContext('2d') as CanvasRenderingContext2D;
      const { data } = context.getImageData(
        offsetLeft + from * offsetWidth,
        0,
        (to - from) * offsetWidth,
        offsetHeight,
      );
      return (
        data.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 60).length / (data.length / 4)
      );
    },
    [from, to],
  );
}

/** What axe finds wrong with a page, at any severity. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate<AxeResults>('axe.run({ preload: false })');
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
}
