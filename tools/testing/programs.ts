import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const browsers = ['chromium', 'chromium-browser', 'google-chrome'];

/** The first file on the PATH with one of these names. */
export function findOnPath(names: string[]): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}
