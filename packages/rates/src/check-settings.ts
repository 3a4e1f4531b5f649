import { UsageError } from '@driftline/schema';
import { checkPricingSettings } from './pricing/index.ts';
import type { RateSettings } from './settings.ts';

/** Refuses options that are valid alone but not together. */
export function checkSettings(settings: RateSettings): void {
  const { lowerEdge = -Infinity, upperEdge = Infinity } = settings;
  if (lowerEdge >= upperEdge) throw new UsageError('--lower-edge must be below --upper-edge');
  checkPricingSettings(settings);
}
