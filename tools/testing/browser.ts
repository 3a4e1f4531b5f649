import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));

/** Whether a browser is at hand. Use with `describe.skipIf(!hasBrowser)`. CI must have one. */
export const hasBrowser = Boolean(executablePath ?? process.env.CI);
if (!hasBrowser)
  console.warn('SKIPPED: browser tests, because no chromium is on PATH and CHROMIUM is not set');

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
