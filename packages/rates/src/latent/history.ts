import type { Path } from '../path.ts';
import type { Context } from '../section.ts';

/** How many single observations a section may read: over a century of daily fixings. */
export const KEEPS = 50_000;
/** Under exponential forgetting, observations lighter than this are not missed. */
const NEGLIGIBLE_WEIGHT = 1e-4;

/** The window's observations, or its latest ones with a note on `field` that says so. */
export function historyOf(context: Context, field: string): Path {
  const { recent, observations } = context;
  const { length } = recent.rate;
  if (length < observations && (recent.weight?.[0] ?? 1) > NEGLIGIBLE_WEIGHT) {
    context.note('window-cut', field, `Only the latest ${length} of ${observations} observations are used.`);
  }
  return recent;
}
