import { lossesOf, type Outcome, type Score, Scorecard } from './scorecard.ts';

/** The quantiles whose exceptions are counted over the whole period, and in each year. */
const TAILS = [0.01, 0.025, 0.05, 0.95, 0.975, 0.99];
const VALUE_AT_RISK = [0.01, 0.99];

/** One horizon's scores over the whole period, and by the UTC year in which each outcome ends. */
export class HorizonScores {
  readonly #total = new Scorecard(TAILS);
  readonly #years: { year: number; end: number; card: Scorecard }[] = [];

  /** Outcomes come in order of time. */
  update(outcome: Outcome): void {
    let latest = this.#years.at(-1);
    if (!latest || outcome.end >= latest.end) {
      const year = new Date(outcome.end).getUTCFullYear();
      latest = { year, end: new Date(0).setUTCFullYear(year + 1), card: new Scorecard(VALUE_AT_RISK) };
      this.#years.push(latest);
    }
    const losses = lossesOf(outcome);
    latest.card.update(outcome, losses);
    this.#total.update(outcome, losses);
  }

  read(): { total: Score | null; years: (Score & { year: number })[] } {
    const years = this.#years.map(({ year, card }) => ({ year, ...card.read() }));
    return { total: years.length > 0 ? this.#total.read() : null, years };
  }
}
