import { quoteNoise } from '../dynamics/quote-noise.ts';
import type { Context } from '../section.ts';

/** Below this share of the mean squared move, noise adds under 5% to a vol. */
const HARMLESS_SHARE = 0.1;

/** Whether single moves are too much bid-ask bounce for `field` to be read from them. If so, a note says it. */
export function drownedInNoise(context: Context, field: string): boolean {
  const share = context.shared(quoteNoise)?.share ?? 0;
  if (share < HARMLESS_SHARE) return false;
  const percent = Math.round(100 * Math.min(share, 1));
  const message = `Quote noise is ${percent}% of the squared moves, and would pass for vol; try a longer --step.`;
  context.note('quote-noise', field, message);
  return true;
}
