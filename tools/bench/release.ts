// The released build, as a peer.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@driftline/testing/command';

export const RELEASE = '989e208';

/** The release's `dist` folder. It is built from git's history the first time; a shallow clone has none. */
export function releaseDist(): string | undefined {
  const folder = join(root, '.cache', RELEASE);
  if (!existsSync(join(folder, 'dist'))) {
    if (spawnSync('git', ['-C', root, 'cat-file', '-e', RELEASE]).status !== 0) return undefined;
    mkdirSync(folder, { recursive: true });
    execSync(`git -C "${root}" archive ${RELEASE} | tar -x && npm ci --loglevel=error`, {
      cwd: folder,
      stdio: ['ignore', 2, 2],
    });
  }
  return join(folder, 'dist');
}
