import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root, scratchFolder } from '@driftline/testing/command';

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

it(
  'installs from its tarball: the command replays a file and every subpath imports',
  { timeout: 300_000 },
  () => {
    const cwd = scratchFolder();
    const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
    writeFileSync(join(cwd, 'package.json'), '{"private": true}');
    const tarball = run('npm', 'pack', root, '--ignore-scripts', '--silent').trim();
    run('npm', 'install', `./${tarball}`, '--prefer-offline', '--no-audit', '--no-fund');

    writeFileSync(join(cwd, 'rates.csv'), 'date,rate\n2024-01-02,5\n2024-01-03,5.05\n2024-01-04,5\n');
    const { vol } = JSON.parse(run(join(cwd, 'node_modules/.bin/driftline'), 'replay', 'rates.csv'));
    expect(vol.value).toBeCloseTo(0.05 * Math.sqrt(252), 9);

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
