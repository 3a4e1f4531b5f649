import {
  dot,
  type Grid,
  plus,
  quadraticForm,
  scaled,
  spectrumOf,
  sumOf,
  times,
  type Vector,
} from '@driftline/numerics';
import { centred } from './centred.ts';
import { FACTOR_NAMES } from './declaration.ts';

/**
 * The leading eigenvectors of a covariance that changes slowly. They are followed from move to move, because a sign
 * that is chosen on reading either flips now and then, or depends on when the last reading was.
 */
export interface Eigenvectors {
  members: number[];
  /** Orthonormal, each with an entry for each of `members`. */
  vectors: number[][];
}

/** One principal component of the members' moves. */
export interface Factor {
  /** Of the sum of the members' variances. */
  share: number;
  loadings: number[];
  /** The latest moves times the loadings. */
  move: number;
}

/** Steps of orthogonal iteration for each move. Each divides an error by the ratio of two eigenvalues. */
const ITERATIONS = 2;
/** This share of the variance is added to each eigenvalue, so that a matrix of low rank maps no vector to zero. */
const SHIFT = 1e-7;

/**
 * The eigenvectors after a move, in O(n²); afresh if the members have changed. `places` has every member's place
 * along the curve.
 */
export function follow(
  last: Eigenvectors,
  covariance: Grid,
  members: number[],
  places: Vector,
): Eigenvectors {
  if (members.length === 0) return last;
  const isSame =
    members.length === last.members.length && members.every((each, at) => each === last.members[at]);
  let { vectors } = last;
  if (isSame) for (let count = 0; count < ITERATIONS; count++) vectors = iterate(covariance, vectors);
  else vectors = spectrumOf(covariance).vectors.reverse().slice(0, FACTOR_NAMES.length);
  return {
    members,
    vectors: vectors.map((vector, order) => {
      const before = last.vectors[order];
      const kept = isSame ? before : members.map((member) => before?.[last.members.indexOf(member)] ?? 0);
      const agreement = dot(vector, kept) || dot(vector, shapeOf(order, members, places));
      return agreement < 0 ? scaled(vector, -1) : vector;
    }),
  };
}

export function factorsOf({ vectors }: Eigenvectors, covariance: Grid, moves: Vector): Factor[] {
  const total = traceOf(covariance);
  return vectors.map((vector) => ({
    share: Math.min(Math.max(quadraticForm(covariance, vector) / total, 0), 1),
    loadings: [...vector],
    move: dot(vector, moves),
  }));
}

function traceOf(matrix: Grid): number {
  return sumOf(matrix.map((row, at) => row[at]));
}

function iterate(covariance: Grid, vectors: Grid): number[][] {
  const shift = SHIFT * traceOf(covariance);
  const basis: number[][] = [];
  for (const vector of vectors) {
    let image = plus(times(covariance, vector), vector, shift);
    for (const earlier of basis) image = plus(image, earlier, -dot(image, earlier));
    basis.push(scaled(image, 1 / Math.sqrt(dot(image, image))));
  }
  return basis;
}

/** What sets a factor's first sign: all rates rise, the curve steepens, and its middle rises against its ends. */
function shapeOf(order: number, members: number[], places: Vector): number[] {
  const slope = centred(
    members.map((member) => members.filter((other) => places[other] < places[member]).length),
  );
  return [slope.map(() => 1), slope, centred(slope.map((value) => -value * value))][order];
}
