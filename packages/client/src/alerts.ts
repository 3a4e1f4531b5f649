import type { Alert, Estimate } from '@driftline/rates/record';
import { defer, mergeMap, type OperatorFunction } from 'rxjs';
import { predatesSubscription } from './follow.ts';

/** An alert, with the symbol that raised it. */
export interface SymbolAlert extends Alert {
  symbol: string;
}

/** One estimate's alerts, oldest first; none if it was stored without the field. */
export function alertsOf({ symbol, alerts = [] }: Estimate): SymbolAlert[] {
  return alerts.map((alert) => ({ symbol, ...alert }));
}

/** How far a symbol has come. Times are epoch milliseconds. */
interface Progress {
  sequence: number;
  time: number;
  /** While it is estimated anew, the time that it had reached before. */
  repeatsUntil: number;
}

/**
 * An RxJS operator that gives each new alert of `estimatesOverHttp` or `estimatesFromKafka` once.
 * Alerts in the latest estimates with which a subscription starts are old, and are left out; `from: 'beginning'` gives
 * all that the source holds. So are those that a restarted source raises again. Lost estimates are the source's gaps.
 */
export function toAlerts(): OperatorFunction<Estimate, SymbolAlert> {
  return (estimates) =>
    defer(() => {
      const symbols = new Map<string, Progress>();
      return estimates.pipe(
        mergeMap((estimate) => {
          const { symbol, sequence } = estimate;
          const time = Date.parse(estimate.time);
          const last = symbols.get(symbol);
          let told = last?.repeatsUntil ?? -Infinity;
          if (last && sequence <= last.sequence) told = Math.max(told, last.time);
          symbols.set(symbol, { sequence, time, repeatsUntil: time > told ? -Infinity : told });
          if (predatesSubscription(estimate)) return [];
          return alertsOf(estimate).filter((alert) => Date.parse(alert.time) > told);
        }),
      );
    });
}
