import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { referencePages, subpaths } from './reference.ts';

it.each(referencePages)('$name.md agrees with the code (`npm run docs` rewrites it)', ({ file, text }) => {
  expect(readFileSync(file, 'utf8')).toBe(text);
});

const atRunTime = subpaths.map(([subpath, found]) => [subpath, found.filter(({ kind }) => kind !== 'type')]);

it.each(atRunTime)('driftline/%s has a doc comment on each runtime export', (_, found) => {
  expect(found.filter(({ summary }) => !summary).map(({ name }) => name)).toEqual([]);
});

it.each(atRunTime)('driftline/%s is listed with the exports that its build has', async (subpath, found) => {
  const built = await import(new URL(`../../dist/lib/${subpath}.js`, import.meta.url).href);
  expect(found.map(({ name }) => name).sort()).toEqual(Object.keys(built).sort());
});
