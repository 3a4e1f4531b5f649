// Makes a clone runnable: installs when the lock file changed, builds when a source did.
// Plain JavaScript with no dependencies, because it runs before any are installed.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

/**
 * Runs `command` unless `stamp` shows that it already ran on the same `files`.
 * @param {{ stamp: string, files: string[], variant?: string, message: string, command: string, before?: () => void }} step
 */
function refresh({ stamp, files, variant = '', message, command, before }) {
  const hash = createHash('sha256').update(variant);
  for (const file of files) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(message);
  before?.();
  execSync(command, { stdio: ['ignore', 2, 2] }); // standard output is kept for the command's data
  writeFileSync(stamp, digest);
}

const buildStamp = 'dist/.sources';
if (process.argv.includes('--force')) rmSync(buildStamp, { force: true });

if (!process.argv.includes('--build-only')) {
  refresh({
    stamp: 'node_modules/.installed',
    files: ['package-lock.json'],
    message: 'Installing dependencies…',
    command: 'npm ci --ignore-scripts --include=dev --loglevel=error',
  });
}

const sources = ['packages', 'apps']
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && !entry.name.endsWith('.test.ts'))
  .map((entry) => join(entry.parentPath, entry.name))
  .filter((file) => !file.includes('node_modules'));

refresh({
  stamp: buildStamp,
  files: ['package.json', 'tsdown.config.ts', ...sources.sort()],
  variant: process.env.DRIFTLINE_SKIP_TYPES,
  message: 'Building…',
  command: 'node node_modules/tsdown/dist/run.mjs --log-level warn',
  before: () => rmSync('dist', { recursive: true, force: true }),
});
