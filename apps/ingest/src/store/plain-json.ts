import { printable } from '@driftline/schema';

/** JSON leaves these raw, though terminals obey them and some readers split lines at them. */
const UNSAFE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** JSON that is one line of plain text to any reader. */
export function plainJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, printable);
}
