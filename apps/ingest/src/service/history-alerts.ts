import type { Estimate } from '@driftline/rates/record';
import type { Tick } from '@driftline/schema';

interface HistoryEnd {
  /** The time of a symbol's last tick of history. Alerts up to it are old. */
  end: number;
  /** An estimate of this time or later has carried the last old alert. */
  drained: number;
}

/**
 * Removes the alerts that history raised from a live feed's estimates. An estimate carries the alerts since the last
 * one, so the first live estimates may hold old ones too.
 */
export class HistoryAlerts {
  /** The symbols whose next estimate may hold old alerts. */
  private readonly pending = new Map<string, HistoryEnd>();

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
