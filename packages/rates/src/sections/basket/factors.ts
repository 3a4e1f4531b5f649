import {
  dot,
  type Grid,
  plus,
  quadraticForm,
  scaled,
  spectrumOf,
  times,
  type Vector,
} from '@driftline/numerics';

/**
 * The leading eigenvectors of a covariance that changes slowly. They are followed from move to move, because a sign
 * that is chosen on reading either flips now and then, or depends on when the last reading was.
 */
export interface Eigenvectors {
  members: number[];
  /** Orthonormal, each with an entry for each of `members`. */
  vectors: number[][];
  /** The plain shape of each: all rates rise, the curve steepens, and its middle rises against its ends. */
  shapes: number[][];
}

/** One principal component of the members' moves. */
export interface Factor {
  /** Of the sum of the members' variances. */
  share: number;
  loadings: number[];
  /** The latest moves times the loadings. */
  move: number;
}

/**
 * How far each vector is drawn towards its shape at each move. When two eigenvalues cross and cross back, exact
 * eigenvectors can come out reversed; this brings them back on the side from which they left.
 */
const SHRINKAGE = 0.15;
/** Steps of orthogonal iteration on reading, which undo the shrinkage. Each multiplies it by a ratio of eigenvalues. */
const REFINEMENTS = 3;
/** This share of the variance is added to each eigenvalue, so that a matrix of low rank maps no vector to zero. */
const SHIFT = 1e-7;

/** The eigenvectors after a move, in O(n²); afresh if the members have changed. `ranks` orders all along the curve. */
export function follow(last: Eigenvectors, covariance: Grid, members: number[], ranks: Vector): Eigenvectors {
  if (members.length === 0) return last;
  if (members.length === last.members.length && members.every((each, at) => each === last.members[at])) {
    const shrunk = last.vectors.map((vector, order) => plus(vector, last.shapes[order], SHRINKAGE));
    return { ...last, vectors: iterate(covariance, shrunk) };
  }
  const shapes = shapesOf(members.map((member) => ranks[member]));
  const { vectors } = spectrumOf(covariance);
  return {
    members,
    shapes,
    vectors: shapes.map((shape, order) => {
      const vector = vectors[vectors.length - 1 - order];
      const before = members.map((member) => last.vectors[order]?.[last.members.indexOf(member)] ?? 0);
      return (dot(vector, before) || dot(vector, shape)) < 0 ? scaled(vector, -1) : vector;
    }),
  };
}

export function factorsOf({ vectors }: Eigenvectors, covariance: Grid, moves: Vector): Factor[] {
  const total = traceOf(covariance);
  for (let count = 0; count < REFINEMENTS; count++) vectors = iterate(covariance, vectors);
  return vectors.map((loadings) => ({
    share: Math.min(Math.max(quadraticForm(covariance, loadings) / total, 0), 1),
    loadings,
    move: dot(loadings, moves),
  }));
}

function traceOf(matrix: Grid): number {
  return matrix.reduce((sum, row, at) => sum + row[at], 0);
}

function iterate(covariance: Grid, vectors: Grid): number[][] {
  const shift = SHIFT * traceOf(covariance);
  return orthonormal(vectors.map((vector) => plus(times(covariance, vector), vector, shift)));
}

function shapesOf(ranks: number[]): number[][] {
  const powers = [ranks.map(() => 1), ranks, ranks.map((rank) => -rank * rank)];
  return orthonormal(powers.slice(0, ranks.length));
}

/** By Gram–Schmidt, which keeps each vector's side. */
function orthonormal(vectors: Grid): number[][] {
  const basis: number[][] = [];
  for (let vector of vectors) {
    for (const earlier of basis) vector = plus(vector, earlier, -dot(vector, earlier));
    basis.push(scaled(vector, 1 / Math.sqrt(dot(vector, vector))));
  }
  return basis;
}
