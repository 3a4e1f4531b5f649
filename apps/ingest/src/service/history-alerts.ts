import type { Estimate } from '@driftline/rates/record';
import type { Tick } from '@driftline/schema';

/**
 * Keeps the alerts that history raised out of a live feed's estimates. They are in history's own estimates, and those
 * raised after the last of these would come with the first live ones.
 */
export class HistoryAlerts {
  /** By symbol, the time of its last tick of history; and the time from which an estimate leaves no old alert behind. */
  private readonly pending = new Map<string, { end: number; drained: number }>();

  read(ticks: Tick[], from: 'history' | 'feed'): void {
    for (const { symbol, time } of ticks) {
      const held = this.pending.get(symbol);
      if (from === 'history') this.pending.set(symbol, { end: time, drained: time });
      // A stray date at the end of history must not silence the feed.
      else if (held) held.drained = Math.min(held.drained, time);
    }
  }

  without(estimate: Estimate, from: 'history' | 'feed'): Estimate {
    const held = this.pending.get(estimate.symbol);
    if (held && Date.parse(estimate.time) >= held.drained) this.pending.delete(estimate.symbol);
    const end = from === 'history' ? Infinity : held?.end;
    if (end === undefined || !estimate.alerts?.length) return estimate;
    return {
      ...estimate,
      alerts: estimate.alerts.filter(
        ({ time, kind }) => Date.parse(time) > end || (kind === 'restated' && from === 'feed'),
      ),
    };
  }
}
