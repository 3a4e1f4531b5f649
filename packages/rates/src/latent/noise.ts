import { quoteNoise } from '../dynamics/quote-noise.ts';
import type { Context } from '../section.ts';

/** Below this share of the mean squared move, noise adds under 5% to a vol. */
const HARMLESS_SHARE = 0.1;

/** The share of the mean squared one-step move that undoes itself as quote noise does; 0 if it is harmless. */
export function noiseShare(context: Context): number {
  const share = (context.intraday ? context.shared(quoteNoise)?.share : 0) ?? 0;
  return share < HARMLESS_SHARE ? 0 : share;
}

/** Says why `field`, which is read from single moves, is withheld. */
export function noteNoise(context: Context, field: string): void {
  const percent = Math.round(100 * noiseShare(context));
  const message = `Quote noise or brief spikes are ${percent}% of the squared moves, and would pass for vol; try a longer --step.`;
  context.note('quote-noise', field, message);
}
