import { printable } from '@driftline/schema';

/** JSON that is one line of plain text to any reader: `JSON.stringify` leaves some control characters raw. */
export function plainJson(value: unknown): string {
  return printable(JSON.stringify(value));
}
