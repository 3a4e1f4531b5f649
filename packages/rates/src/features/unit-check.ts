import { DAY, type Restorable } from '@driftline/core';
import type { Unit } from '@driftline/schema';
import { feature, type Filter, type Step } from '../section.ts';

/**
 * No rate stays beyond this for long: 150% as a decimal, and 300% otherwise. The first is lower since percent is so
 * often taken for it, and a rate that really is so high can still be given in percent.
 */
const LIMITS: Record<Unit, number> = { decimal: 1.5, percent: 300, bp: 30_000 };
const IN_PERCENT: Record<Unit, number> = { decimal: 100, percent: 1, bp: 0.01 };
/** On-chain and crisis rates leap past any limit for hours or days, but not for this long. */
const LONGEST_SPELL = 90 * DAY;
/** Typical values above this are more likely basis points than percent. */
const HIGH_PERCENT = 60;

interface Counts {
  seen: number;
  /** How many values were beyond the limit, and the sum of the logs of their sizes. */
  beyond: number;
  logs: number;
  /** When the present spell beyond the limit began, and whether any has lasted too long. */
  since: number | null;
  lasted: boolean;
}

/** Tells when a symbol's values are too large for a unit: most of them, or all of them for 90 days. */
export class UnitCheck implements Restorable<Counts> {
  readonly #unit: Unit;
  #counts: Counts = { seen: 0, beyond: 0, logs: 0, since: null, lasted: false };

  constructor(unit: Unit) {
    this.#unit = unit;
  }

  update({ time, rate }: Pick<Step, 'time' | 'rate'>): void {
    const counts = this.#counts;
    counts.seen++;
    if (Math.abs(rate) <= LIMITS[this.#unit]) return void (counts.since = null);
    counts.beyond++;
    counts.logs += Math.log(Math.abs(rate));
    counts.since ??= time;
    counts.lasted ||= time - counts.since >= LONGEST_SPELL;
  }

  /** Why the unit cannot be right, with the likely one; null if it can. */
  read(): string | null {
    const { seen, beyond, logs, lasted } = this.#counts;
    if (!lasted && 2 * beyond <= seen) return null;
    const typical = Number(Math.exp(logs / beyond).toPrecision(2));
    const likely = typical <= HIGH_PERCENT ? 'percent' : 'bp';
    const advice = typical <= LIMITS.bp ? `They look like --unit ${likely}.` : 'They do not look like rates.';
    const percent = Number((typical * IN_PERCENT[this.#unit]).toPrecision(2));
    return `Values of about ${typical} would be rates of ${percent}% under --unit ${this.#unit}. ${advice}`;
  }

  snapshot(): Counts {
    return { ...this.#counts };
  }

  restore(counts: Counts): void {
    this.#counts = { ...counts };
  }
}

function unitFilter(unit: Unit): Filter<UnitCheck> {
  return {
    name: `unit:${unit}`,
    create: () => new UnitCheck(unit),
    update: (check, step) => check.update(step),
  };
}

/** Why `--unit` cannot be the symbol's; null if it can, or was not given. A basket's weights may be of any size. */
export const wrongUnit = feature(
  { filters: ({ settings: { unit, basket } }) => (unit && !basket ? [unitFilter(unit)] : []) },
  (context): string | null => {
    const { unit, basket } = context.settings;
    return unit && !basket ? context.state(unitFilter(unit)).read() : null;
  },
);
