// A path as an input: its size, and its name in messages.
import { stat } from 'node:fs/promises';
import { printable, UsageError } from '@driftline/schema';

const SYSTEM_ERRORS: Record<string, string | undefined> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'no permission to read it',
};

/** Undefined for a pipe. */
export async function sizeOf(path: string): Promise<number | undefined> {
  const status = path === '-' ? undefined : await stat(path);
  return status?.isFile() ? status.size : undefined;
}

export function inputName(path: string): string {
  return path === '-' ? 'standard input' : printable(path);
}

/** Puts the file's name on what is wrong with it. Other errors are faults of ours, and pass unchanged. */
export function blaming(path: string): (error: unknown) => never {
  return (error) => {
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (!(error instanceof UsageError) && !syscall) throw error;
    throw new UsageError(`${inputName(path)}: ${printable(SYSTEM_ERRORS[code] ?? message)}`);
  };
}
