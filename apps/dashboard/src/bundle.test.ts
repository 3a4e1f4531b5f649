// What the page's scripts hold. Minifying drops the names of modules, so each is bundled again, in memory.
import { relative } from 'node:path';
import { root } from '@driftline/testing/command';
import { build } from 'tsdown';
import { expect, it } from 'vitest';
import bundles from '../tsdown.config.ts';

function sourceOf(id) {
  const path = relative(root, id).replaceAll('\\', '/');
  if (/^packages\/rates\/src\/(record\/|.*\/(declarations?|view)\.ts$)/.test(path)) return 'rates/record';
  return /(?:node_modules|packages|apps)\/([^/]+)/.exec(path)?.[1] ?? [];
}

it.each([
  ['report', ['rates/record']],
  ['backtest', []],
  ['live', ['client', 'rates/record', 'rxjs', 'tslib']],
])('the %s script holds no estimator', async (name, own) => {
  const config = bundles.find(({ entry }) => name in entry);
  const [{ chunks }] = await build({
    ...config,
    cwd: root,
    config: false,
    write: false,
    clean: false,
    copy: [],
    logLevel: 'silent',
  });
  const held = new Set(chunks.flatMap(({ moduleIds }) => moduleIds.flatMap(sourceOf)));
  expect([...held].sort()).toEqual(
    ['dashboard', 'papaparse', 'present', 'schema', 'uplot', 'zod', ...own].sort(),
  );
});
