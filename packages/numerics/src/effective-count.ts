/** Kish's effective number of rows, (Σw)²/Σw²: the count when weights are equal, and 0 when there are none. */
export function effectiveCount({ weight, squaredWeight }: { weight: number; squaredWeight: number }): number {
  return squaredWeight > 0 ? (weight * weight) / squaredWeight : 0;
}
