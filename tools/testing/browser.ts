import { type Browser, chromium } from 'playwright-core';
import { browsers, findOnPath } from './programs.ts';

const executablePath = process.env.CHROMIUM ?? findOnPath(browsers);

/** Whether a browser is at hand. Use with `describe.skipIf(!hasBrowser)`. CI must have one. */
export const hasBrowser = Boolean(executablePath ?? process.env.CI);
if (!hasBrowser)
  console.warn('SKIPPED: browser tests, because no chromium is on PATH and CHROMIUM is not set');

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
