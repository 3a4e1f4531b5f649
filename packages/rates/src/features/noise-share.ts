import { quoteNoise } from './quote-noise.ts';
import { type Context, feature } from '../section.ts';

/** Below this share of the mean squared move, noise adds under 5% to a vol. */
const HARMLESS_SHARE = 0.1;

/** The share of the mean squared one-step move that undoes itself as quote noise does; 0 if it is harmless. */
export const noiseShare = feature({ needs: () => [quoteNoise] }, (context): number => {
  const share = context.shared(quoteNoise)?.share ?? 0;
  return share < HARMLESS_SHARE ? 0 : share;
});

/** Says why `field`, which is read from single moves, is withheld. */
export function noteNoise(context: Context, field: string): void {
  const percent = Math.round(100 * context.shared(noiseShare));
  const message = `Quote noise or brief spikes are ${percent}% of the squared moves, and would pass for vol; try a longer --step.`;
  context.note('quote-noise', field, message);
}
