import type { Mark } from '@driftline/dashboard';
import type { Outcome } from '@driftline/rates';

/** How far out a change lies, in half-widths of its range from the middle: above 1 for an exception. */
function extremity([, low, high, change]: Mark): number {
  return Math.abs(2 * change - low - high) / (high - low);
}

function moreExtreme(first: Mark, second = first): Mark {
  return extremity(second) > extremity(first) ? second : first;
}

/** Outcomes against their 1–99% range, for a chart. Thinned, it keeps the most extreme of each `stride` in a row. */
export class OutcomeTrace {
  marks: Mark[] = [];
  stride = 1;
  #seen = 0;

  add({ end, change, quantiles: { forecast } }: Outcome): void {
    const { marks } = this;
    const mark: Mark = [end, forecast[0], forecast[forecast.length - 1], change];
    const place = Math.floor(this.#seen++ / this.stride);
    marks[place] = moreExtreme(mark, marks[place]);
  }

  /** Halves the marks until there are at most `most`. */
  thin(most: number): void {
    for (; this.marks.length > most; this.stride *= 2)
      this.marks = this.marks.flatMap((mark, at, all) => (at % 2 ? [] : [moreExtreme(mark, all[at + 1])]));
  }
}
