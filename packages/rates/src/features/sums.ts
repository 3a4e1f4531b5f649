import type { Summary } from '@driftline/core';

/** Named weighted sums, which merge by adding. */
export class Sums<Totals extends Record<keyof Totals, number>> implements Summary<Totals> {
  totals: Totals;

  constructor(zeros: Totals) {
    this.totals = zeros;
  }

  add(more: Totals): void {
    for (const name in more) (this.totals[name] as number) += more[name];
  }

  merge(later: this): void {
    this.add(later.totals);
  }

  decay(factor: number): void {
    for (const name in this.totals) (this.totals[name] as number) *= factor;
  }

  snapshot(): Totals {
    return { ...this.totals };
  }

  restore(snapshot: Totals): void {
    this.totals = { ...snapshot };
  }
}
