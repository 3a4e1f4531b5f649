import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const PYTHON = process.env.PYTHON ?? 'python3';
const CACHE = fileURLToPath(new URL('../../.cache/peers/', import.meta.url));

/** The version of a package that PYTHON finds, or null. */
export function versionOf(name: string): string | null {
  const program = `from importlib.metadata import version; print(version("${name}"))`;
  const probe = spawnSync(PYTHON, ['-c', program], { encoding: 'utf8' });
  return probe.status === 0 ? probe.stdout.trim() : null;
}

/** Runs a script that reads and writes JSON. Results are cached by their input, the script and its package's version. */
export function runPython(script: URL, version: string, task: unknown): unknown {
  const input = JSON.stringify(task);
  const hash = createHash('sha256').update(version).update(readFileSync(script)).update(input).digest('hex');
  const file = `${CACHE}${hash}.json`;
  if (!existsSync(file)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(file, execFileSync(PYTHON, [fileURLToPath(script)], { input, maxBuffer: Infinity }));
  }
  return JSON.parse(readFileSync(file, 'utf8'));
}
