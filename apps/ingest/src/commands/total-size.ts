import { stat } from 'node:fs/promises';

/** The bytes in some files. Undefined if one is a stream, such as a pipe. One that is missing is left to its reader. */
export async function totalSize(paths: string[]): Promise<number | undefined> {
  if (paths.includes('-')) return undefined;
  const found = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  if (found.some((stats) => stats?.isFile() === false)) return undefined;
  return found.reduce((sum, stats) => sum + (stats?.size ?? 0), 0);
}
