// Makes a clone runnable: installs when the lock file changed, builds when a source did.
// Plain JavaScript with no dependencies, because it runs before any are installed.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));

// Driftline runs on Node 21 and on 22.0 to 22.11, but its bundler does not, and npm leaves the bundler's binary out
// there. So those versions install and build with a later Node from the registry.
const [major, minor] = process.versions.node.split('.').map(Number);
const canBuild = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
const node = canBuild ? 'node' : 'npx --yes --no-global --package=node@22.18.0 -- node';

/**
 * Runs `command` unless `stamp` shows that it already ran on the same `files`.
 * @param {{ stamp: string, files: string[], variant?: string, message: string, command: string, before?: () => void }} step
 */
function refresh({ stamp, files, variant = '', message, command, before }) {
  const hash = createHash('sha256').update(variant);
  for (const file of files) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(canBuild ? message : `${message} (with Node 22.18 from npm, which the bundler needs)`);
  before?.();
  execSync(command, { stdio: ['ignore', 2, 2] }); // standard output is kept for the command's data
  writeFileSync(stamp, digest);
}

const buildStamp = 'dist/.sources';
if (process.argv.includes('--force')) rmSync(buildStamp, { force: true });

// npm runs `prepare` after installing here, but also when another project links to this folder, with nothing installed.
if (!(process.argv.includes('--keep-installed') && canBuild && existsSync('node_modules/tsdown'))) {
  const npm = canBuild ? 'npm' : `${node} "${process.env.npm_execpath}"`;
  refresh({
    stamp: 'node_modules/.installed',
    files: ['package-lock.json'],
    message: 'Installing dependencies…',
    // The npm that started this script passes its own flags down, so those that matter are overridden.
    command: `${npm} ci --ignore-scripts --include=dev --include=optional --no-global --prefix=. --loglevel=error`,
  });
}

const sources = ['packages', 'apps', 'tools/package']
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && !entry.name.endsWith('.test.ts'))
  .map((entry) => join(entry.parentPath, entry.name))
  .filter((file) => !file.includes('node_modules'));

refresh({
  stamp: buildStamp,
  files: ['package.json', 'package-lock.json', 'tsconfig.base.json', 'tsdown.config.ts', ...sources.sort()],
  variant: process.env.DRIFTLINE_SKIP_TYPES,
  message: 'Building…',
  command: `${node} node_modules/tsdown/dist/run.mjs --log-level warn`,
  before: () => rmSync('dist', { recursive: true, force: true }),
});
