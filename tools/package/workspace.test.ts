// What Nx and ESLint make of the workspace.
import { root } from '@driftline/testing/command';
import { ESLint } from 'eslint';
import { x } from 'tinyexec';
import { describe, expect, it } from 'vitest';

async function affectedBy(file) {
  const args = ['show', 'projects', '--affected', `--files=${file}`, '--json'];
  return JSON.parse((await x('nx', args, { throwOnError: true, nodeOptions: { cwd: root } })).stdout).sort();
}

describe('a change affects', () => {
  it("only the apps, and the tools that run them, when it is to the page's style", async () => {
    expect(await affectedBy('apps/dashboard/src/page.css')).toEqual([
      'bench',
      'dashboard',
      'docs',
      'faults',
      'ingest',
      'package',
      'studies',
    ]);
  });

  it('the users of an estimator, and not the estimators beside it', async () => {
    const affected = await affectedBy('packages/em/src/index.ts');
    expect(affected).toEqual(expect.arrayContaining(['em', 'rates', 'pipeline', 'ingest', 'package']));
    for (const name of ['core', 'kernel', 'gmm', 'testing']) expect(affected).not.toContain(name);
  });
});

describe('lint', () => {
  const eslint = new ESLint({
    cwd: root,
    ruleFilter: ({ ruleId }) => ruleId === 'no-restricted-syntax',
    overrideConfig: { languageOptions: { parserOptions: { project: false } } },
  });

  it.each([
    ['packages/core/src/index.ts', "export * from './span.ts';", ['Name each export']],
    ['packages/rates/src/index.ts', "import '@driftline/core/span';", ['A deep import']],
    ['packages/files/src/index.ts', "import '@driftline/rates';", ['This loads the estimators']],
    ['apps/dashboard/src/live.ts', "await import('@driftline/rates');", ['This loads the estimators']],
    ['apps/dashboard/src/live.ts', "import '@driftline/rates/record';", []],
  ])('judges, in %s, %s', async (filePath, code, expected) => {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    expect(messages.map(({ message }) => message.split('.')[0])).toEqual(expected);
  });
});
