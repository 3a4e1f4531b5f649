import type { Path } from '../path.ts';
import type { Context } from '../section.ts';

/** How many single observations a section may read: over a century of daily fixings. */
export const KEEPS = 50_000;
/** Under exponential forgetting, observations lighter than this are not missed. */
export const NEGLIGIBLE_WEIGHT = 1e-4;

/** Notes that `field` rests on the latest `count` observations alone, unless the oldest of them has no `weight` to speak of. */
export function noteCut(
  context: Context,
  field: string,
  { count, weight = 1 }: { count: number; weight?: number },
): void {
  if (count < context.observations && weight > NEGLIGIBLE_WEIGHT)
    context.note(
      'window-cut',
      field,
      `Only the latest ${count} of ${context.observations} observations are used.`,
    );
}

/** The window's observations, or its latest ones with a note on `field` that says so. */
export function historyOf(context: Context, field: string): Path {
  const { recent } = context;
  noteCut(context, field, { count: recent.rate.length, weight: recent.weight?.[0] });
  return recent;
}
