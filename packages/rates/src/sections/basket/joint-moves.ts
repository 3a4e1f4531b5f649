import type { Vector } from '@driftline/numerics';
import { type Eigenvectors, follow } from './factors.ts';
import { fillIn, regress } from './imputation.ts';
import {
  hasFigures,
  isReady,
  type Member,
  newMember,
  noteMove,
  roundingVariance,
  WARM_UP,
} from './members.ts';
import {
  addMembers,
  addProducts,
  newCovariances,
  type RunningCovariances,
  usualCovariance,
} from './running-covariances.ts';
import { blend, blockOf, indexOf, newTriangle, outerOf, type Triangle } from './triangle.ts';

/** What has been learnt of how the members move together, as they come and go. */
export interface JointMoves {
  members: Member[];
  /** The latest `WARM_UP` moves. A member that joins gets its covariances from them. */
  recent: number[][];
  covariances: RunningCovariances;
  eigenvectors: Eigenvectors;
}

interface Circumstances {
  ticks: Vector;
  weekday: number;
  /** It multiplies half-lives. */
  stretch: number;
  /** Each member's rank along the curve. */
  ranks: Vector;
}

/** The shared scale is this power of the geometric mean of the members' variances, as those revert in part. */
const SCALE_POWER = 0.75;
/** The least share of a member's slow variance that counts in the scale: one stale feed must not sink it. */
const LEAST_ACTIVITY = 1e-3;

export function newJointMoves(size: number): JointMoves {
  return {
    members: Array.from({ length: size }, newMember),
    recent: [],
    covariances: newCovariances(size),
    eigenvectors: { members: [], vectors: [], shapes: [] },
  };
}

/** Takes each member's move, or NaN. */
export function learnMoves(joint: JointMoves, moves: Vector, circumstances: Circumstances): void {
  const { members, recent, covariances } = joint;
  const where = (test: (member: Member) => boolean): number[] =>
    [...members.keys()].filter((at) => test(members[at]));
  const logGrowth = noteMoves(members, moves, circumstances);
  if (recent.push([...moves]) > WARM_UP) recent.shift();

  const given = where(({ tracked, silent }) => tracked && silent === 0);
  const missing = where(({ tracked, silent }) => tracked && silent > 0);
  if (given.length > 0) {
    covariances.scale *= Math.exp((SCALE_POWER * logGrowth) / given.length);
    const products = productsOf(moves);
    if (missing.length > 0) {
      const { mean, weight } = usualCovariance(covariances);
      fillIn(products, regress(mean, weight, { given, missing }));
    }
    addProducts(covariances, products, circumstances);
  }

  const joining = where(isReady);
  if (joining.length > 0) admit(joint, { given: [...given, ...missing], missing: joining });
  const shown = where(hasFigures);
  const usual = blockOf(usualCovariance(covariances).mean, shown);
  joint.eigenvectors = follow(joint.eigenvectors, usual, shown, circumstances.ranks);
}

/** Gives the sum of the changes in the logs of the tracked members' fast variances. */
function noteMoves(members: Member[], moves: Vector, { ticks, stretch }: Circumstances): number {
  let logGrowth = 0;
  members.forEach((member, at) => {
    const variance = (): number =>
      member.fast + roundingVariance(member, ticks[at]) + LEAST_ACTIVITY * member.slow;
    const before = variance();
    noteMove(member, moves[at], stretch);
    if (member.tracked) logGrowth += Math.log(variance() / before);
  });
  return logGrowth;
}

/** Starts to track the `missing` members, from their regression on the `given` ones over the recent moves. */
function admit(joint: JointMoves, roles: { given: number[]; missing: number[] }): void {
  const { members, recent, covariances } = joint;
  // A zero in the place of a missing move weakens correlations, so only the more complete rows count.
  const involved = [...roles.given, ...roles.missing];
  const gaps = recent.map((moves) => involved.filter((member) => Number.isNaN(moves[member])).length);
  const median = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const rows = recent.filter((_, at) => gaps[at] <= median);
  const sample = newTriangle(members.length);
  for (const moves of rows) blend(sample, 1, productsOf(moves), 1 / rows.length);
  const varying = roles.missing.filter((member) => sample[indexOf(member, member)] > 0);
  if (varying.length === 0) return;
  addMembers(covariances, regress(sample, rows.length, { ...roles, missing: varying }), rows.length);
  for (const member of varying) members[member].tracked = true;
}

function productsOf(moves: Vector): Triangle {
  return outerOf(moves.map((move) => move || 0));
}
