/** Whether a move is only the rounding error of arithmetic on its level, as between two mids of equal quotes. */
export function isRoundingError(move: number, level: number): boolean {
  return Math.abs(move) <= 1e-13 * Math.abs(level);
}

/** The move from one level to another: exactly zero if the quote is unchanged. */
export function trueMove(from: number, to: number): number {
  return isRoundingError(to - from, from) ? 0 : to - from;
}
