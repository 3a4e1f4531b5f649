import { numeric, option } from '@driftline/schema';
import { availableParallelism } from 'node:os';
import * as z from 'zod';

/** Each thread takes some 100 MB, and one that reads and prints keeps up with about this many. */
const USUAL_MOST = 8;

export const threadOptions = {
  threads: option(numeric(z.int().min(1).max(64)).optional(), {
    value: 'N',
    help: `the most threads to share the symbols of a long run among (default: one for each core, up to ${USUAL_MOST})`,
  }),
};

export function threadsOf({ threads }: { threads?: number }): number {
  return threads ?? Math.min(availableParallelism(), USUAL_MOST);
}
