import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { root, scratchFolder } from '@driftline/testing/command';

const run = promisify(execFile);
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));

/** Every TypeScript block not marked `<!-- not run: … -->`, with the text block that follows it, if any. */
const examples = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/(<!-- not run.*-->\s*)?^```ts\n([^]*?)^```\n(?:\s*^```text\n([^]*?)^```)?/gm)]
    .filter(([, skipped]) => !skipped)
    .map(([, , code, output], index) => ({
      name: `${path.replaceAll('/', '-')}-${index + 1}`,
      code,
      output,
    })),
);

describe("the docs' programs, against the built package", () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/driftline'));
  for (const name of ['rxjs', '@types'])
    symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name));
  const files = examples.map(
    ({ name, code }) => (writeFileSync(join(folder, `${name}.mts`), code), `${name}.mts`),
  );

  it.each(examples)('$name prints what its page says', async ({ name, output }) => {
    const { stdout, stderr } = await run(process.execPath, ['--import', 'tsx', join(folder, `${name}.mts`)], {
      cwd: root,
    });
    expect(stderr).toBe('');
    if (output !== undefined) expect(stdout).toBe(output);
  });

  it('pass the strict type checker', async () => {
    const options = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node'.split(
      ' ',
    );
    const check = run(join(root, 'node_modules/.bin/tsc'), [...options, ...files], { cwd: folder });
    expect(await check.catch(({ stdout }) => ({ stdout }))).toEqual({ stdout: '', stderr: '' });
  });
});

/** A page's headings, as GitHub turns them into anchors. */
const anchorsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );

it('has no broken link to a page or a heading', () => {
  const broken = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)]
      .filter(([, target, anchor]) => {
        const file = target ? join(root, dirname(path), target) : join(root, path);
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
      })
      .map(([link]) => path + link),
  );
  expect(broken).toEqual([]);
});
