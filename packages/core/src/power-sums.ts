/**
 * Turns Σw·xᵖ, for p = 0, 1, … at positions `start` up to `end` of `sums`, into Σw·(x − by)ᵖ, in place. It is the
 * binomial theorem, applied one factor at a time.
 */
export function shiftPowerSums(sums: number[], by: number, start = 0, end = sums.length): number[] {
  for (let done = start; done < end - 1; done++) {
    for (let index = end - 1; index > done; index--) sums[index] -= by * sums[index - 1];
  }
  return sums;
}

/** The weighted mean of the values whose distances from `origin` gave `sums`; `origin` itself if there are none. */
export function meanOf(origin: number, [weight, total]: number[]): number {
  return weight > 0 ? origin + total / weight : origin;
}
