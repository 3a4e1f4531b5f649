/** Σw and Σw² over some rows. */
interface Weights {
  weight: number;
  squaredWeight: number;
}

/** Kish's effective number of rows, (Σw)²/Σw²: the count when weights are equal, and 0 when there are none. */
export function effectiveCount({ weight, squaredWeight }: Weights): number {
  return squaredWeight > 0 ? (weight * weight) / squaredWeight : 0;
}

/** Σw²/Σw: the weight that counts as one effective row. It is 1 without forgetting. */
export function rowWeight({ weight, squaredWeight }: Weights): number {
  return squaredWeight / weight;
}
