import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { xSync } from 'tinyexec';
import { expect, it } from 'vitest';
import { root, scratchFolder } from '@driftline/testing/command';

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** A new project, and a function that runs a program there and gives what it printed. */
function project() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'package.json'), '{"private": true}');
  function run(program, ...args) {
    const { exitCode, stdout, stderr } = xSync(program, args, {
      nodeOptions: { cwd, env: { DRIFTLINE_SKIP_TYPES: '1' } },
    });
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  }
  return { cwd, run };
}

it('installs from the path of a fresh clone', { timeout: 600_000 }, () => {
  const [clone, { run }] = [scratchFolder(), project()];
  const ignored = /^(node_modules|dist|\.git|\.nx|\.cache)$/;
  cpSync(root, clone, { recursive: true, filter: (path) => !ignored.test(relative(root, path)) });
  run('npm', 'install', clone, '--prefer-offline', '--no-audit', '--no-fund');
  const use = "import { simulate } from 'driftline/rates'; console.log(simulate({ length: 7 }).length);";
  expect(run(process.execPath, '--input-type=module', '--eval', use).trim()).toBe('7');
});

it(
  'installs from its tarball: the command replays a file and every subpath imports',
  { timeout: 300_000 },
  () => {
    const { cwd, run } = project();
    const tarball = run('npm', 'pack', root, '--ignore-scripts', '--silent').trim();
    run('npm', 'install', `./${tarball}`, '--prefer-offline', '--no-audit', '--no-fund');

    writeFileSync(join(cwd, 'rates.csv'), 'date,rate\n2024-01-02,5\n2024-01-03,5.05\n2024-01-04,5\n');
    const { vol } = JSON.parse(run(join(cwd, 'node_modules/.bin/driftline'), 'replay', 'rates.csv'));
    expect(vol.value).toBeCloseTo(0.05 * Math.sqrt(252), 9);

    // The database is native code, which npm picks for the platform.
    const args = ['replay', 'rates.csv', '--store', 'history.db', '--format', 'parquet'];
    expect(run(join(cwd, 'node_modules/.bin/driftline'), ...args)).toMatch(/^PAR1/);
    expect(readFileSync(join(cwd, 'history.db'), 'latin1')).toContain('"symbol":"rate"');

    const subpaths = Object.keys(manifest.exports).filter((subpath) => !subpath.endsWith('.json'));
    const imports = subpaths.map(
      (subpath, index) => `import * as m${index} from 'driftline${subpath.slice(1)}';`,
    );
    const sizes = subpaths.map((_, index) => `Object.keys(m${index}).length`);
    writeFileSync(join(cwd, 'use.mjs'), `${imports.join('\n')}\nconsole.log(Math.min(${sizes}));`);
    expect(Number(run(process.execPath, 'use.mjs'))).toBeGreaterThan(0);

    // Without skipLibCheck, this fails if our declarations name a package that users do not get.
    const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
    writeFileSync(join(cwd, 'use.mts'), imports.join('\n'));
    run(
      join(root, 'node_modules/.bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      ...types,
      'use.mts',
    );
  },
);
