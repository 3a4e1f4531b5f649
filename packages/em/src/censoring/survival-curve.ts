import { Z95 } from '@driftline/numerics';

/** The survival curve from one event time until the next. */
export interface SurvivalStep {
  time: number;
  survival: number;
  /** Greenwood's standard error. */
  se: number;
  /** A pointwise 95% band from it, taken on the log(−log) scale so that it stays within [0, 1]. */
  low: number;
  high: number;
}

/** A Kaplan-Meier curve, as `KaplanMeier` reads it. */
export interface SurvivalCurve {
  /** One for each time at which an event happened, earliest first. */
  steps: SurvivalStep[];
  /** The latest time at which anything was observed. The curve is unknown beyond it, unless it has reached zero. */
  horizon: number;
  /** Whether there were too many distinct times to keep, so that neighbours have been pooled. */
  pooled: boolean;
}

/** Who was at risk just before a time, and how many of them had the event then. */
export interface RiskSet {
  time: number;
  atRisk: number;
  events: number;
}

/** The product-limit estimate Π(1 − d/n), with Greenwood's variance S²·Σ d/(n(n − d)). */
export function productLimit(sets: RiskSet[]): SurvivalStep[] {
  const steps: SurvivalStep[] = [];
  let [survival, greenwood] = [1, 0];
  for (const { time, atRisk, events } of sets) {
    if (atRisk - events <= 1e-9 * atRisk) {
      // Greenwood's variance is zero here. The band allows what all n ending together leaves possible.
      const high = (steps.at(-1)?.high ?? 1) * (1 - 0.025 ** (1 / events));
      return [...steps, { time, survival: 0, se: 0, low: 0, high }];
    }
    survival *= 1 - events / atRisk;
    greenwood += events / atRisk / (atRisk - events);
    const power = survival < 1 ? Math.exp((Z95 * Math.sqrt(greenwood)) / -Math.log(survival)) : 1;
    steps.push({
      time,
      survival,
      se: survival * Math.sqrt(greenwood),
      low: survival ** power,
      high: survival ** (1 / power),
    });
  }
  return steps;
}

/** The curve at `time`. Null beyond its horizon, unless it has reached zero. */
export function survivalAt({ steps, horizon }: SurvivalCurve, time: number): SurvivalStep | null {
  const step = steps.findLast((each) => each.time <= time) ?? { survival: 1, se: 0, low: 1, high: 1 };
  return time > horizon && step.survival > 0 ? null : { ...step, time };
}

/**
 * The first time at which survival is a half or less, with the times at which the band's edges are. Null if the curve
 * never gets there; `high` is null if the band's upper edge does not.
 */
export function medianSurvival({
  steps,
}: SurvivalCurve): { value: number; low: number; high: number | null } | null {
  const [value, low, high] = (['survival', 'low', 'high'] as const).map(
    (edge) => steps.find((step) => step[edge] <= 0.5 + 1e-9)?.time ?? null,
  );
  return value === null || low === null ? null : { value, low, high };
}
