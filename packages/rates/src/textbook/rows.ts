import type { Path } from '../path.ts';

/** Each move with the level that it starts from and the move some steps before it, which is 0 if there was none. */
export type LaggedColumns = [levels: Float64Array, moves: Float64Array, earlier: Float64Array];

/** The one-step moves of `movesOf(path, from)`, row for row, `lag` steps earlier. */
export function earlierMoves(
  { rate, run }: Pick<Path, 'rate' | 'run'>,
  from: number,
  lag: number,
): Float64Array {
  const earlier = new Float64Array(rate.length - from);
  let size = 0;
  for (let end = Math.max(from, 1); end < rate.length; end++) {
    if (run[end] >= 1)
      earlier[size++] = run[end] > lag && end > lag ? rate[end - lag] - rate[end - lag - 1] : 0;
  }
  return earlier.subarray(0, size);
}

/** Evenly spaced rates as columns: levels, then the moves from each over 1 step, 2 steps and so on up to `steps`. */
export function moveColumns(rates: ArrayLike<number>): [levels: Float64Array, moves: Float64Array];
export function moveColumns(rates: ArrayLike<number>, steps: number): [Float64Array, ...Float64Array[]];
export function moveColumns(rates: ArrayLike<number>, steps = 1): Float64Array[] {
  const levels = Float64Array.from(rates).subarray(0, -steps);
  return [
    levels,
    ...Array.from({ length: steps }, (_, lag) => levels.map((level, row) => rates[row + lag + 1] - level)),
  ];
}

/** Evenly spaced rates as columns for `KernelGmm`, which must be given the same `lag`. */
export function laggedColumns(rates: ArrayLike<number>, lag = 3): LaggedColumns {
  const [levels, moves] = moveColumns(rates);
  return [levels, moves, moves.map((_, row) => (row >= lag ? moves[row - lag] : 0))];
}
