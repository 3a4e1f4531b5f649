// Intraday quotes bounce, and members tick at different moments, so one step's moves overstate vols and understate
// correlations. Both errors fall with K² in the change from one block's mean level to the next, for blocks of K steps.
import { HOUR } from '@driftline/core';

/** A move of every member, or NaN, as the covariances take it. */
export interface Changes {
  /** As if over one step: its products estimate a step's covariance. */
  moves: number[];
  /** As it was, and the steps that it spans. */
  whole: number[];
  steps: number;
}

interface Track {
  /** Within the open block: the change so far, its sum over the steps, and the steps without a move. */
  change: number;
  area: number;
  absent: number;
  /** How far the last block ended above its mean; null if the member missed it. */
  overhang: number | null;
  /** Running sums: of steps with a move, of moves that are not zero, and of squared moves. */
  steps: number;
  ticks: number;
  squares: number;
  /** Running sums over blocks: of their steps, and of their steps times their squared `moves`. */
  blockSteps: number;
  blockSquares: number;
}

export interface PreAveraging {
  tracks: Track[];
  /** Steps in the open block and in the one before, and the blocks so far. */
  length: number;
  lastLength: number;
  blocks: number;
}

/** The first blocks serve only to measure the noise. */
const PILOT_BLOCKS = 4;
/** A member that has no move on more of a block's steps than this has missed it. */
const MOST_ABSENT = 0.1;
/** Of the sums that set the blocks' length, for each block. */
const DECAY = 2 ** (-1 / 100);

export function newPreAveraging(size: number): PreAveraging {
  const sums = { steps: 0, ticks: 0, squares: 0, blockSteps: 0, blockSquares: 0 };
  const tracks = Array.from({ length: size }, () => ({
    change: 0,
    area: 0,
    absent: 0,
    overhang: null,
    ...sums,
  }));
  return { tracks, length: 0, lastLength: 0, blocks: 0 };
}

/** Takes the moves of a step of `step` milliseconds, in O(n). Gives the changes if that ends a block. */
export function preAverage(state: PreAveraging, moves: readonly number[], step: number): Changes | undefined {
  state.length++;
  state.tracks.forEach((track, member) => {
    const move = moves[member];
    if (Number.isNaN(move)) track.absent++;
    else {
      track.change += move;
      track.steps++;
      track.ticks += Number(move !== 0);
      track.squares += move * move;
    }
    track.area += track.change;
  });
  // One member that hardly ticks must not keep the others waiting for weeks.
  const longest = Math.max(64, (4 * HOUR) / step);
  if (state.length < Math.min(lengthNeeded(state), longest)) return undefined;
  const changes = closeBlock(state);
  return ++state.blocks > PILOT_BLOCKS ? changes : undefined;
}

/**
 * For a member that ticks every m steps, and whose squared moves are r times its variance, the relative bias is about
 * 1.5·m·(2m − 1)·r / K². It is held to a fraction of the sampling error, which falls as blocks accumulate.
 */
function lengthNeeded({ tracks, blocks }: PreAveraging): number {
  let worst = 1;
  for (const { steps, ticks, squares, blockSteps, blockSquares } of tracks) {
    if (ticks === 0) continue;
    const wait = steps / ticks;
    const inflation = blockSquares > 0 ? squares / steps / (blockSquares / blockSteps) : 1;
    worst = Math.max(worst, wait * (2 * wait - 1) * Math.max(inflation, 1));
  }
  const bias = Math.max(0.15 / Math.sqrt(blocks + 10), 0.01);
  return Math.sqrt((1.5 * worst) / bias);
}

function closeBlock(state: PreAveraging): Changes {
  const { tracks, length, lastLength } = state;
  // The change weighs the steps' moves by a ramp up over the last block and a ramp down over this one.
  const rampUp = lastLength && ((lastLength - 1) * (2 * lastLength - 1)) / (6 * lastLength);
  const norm = Math.sqrt(rampUp + ((length + 1) * (2 * length + 1)) / (6 * length));
  const steps = (lastLength + length) / 2;
  const whole = tracks.map((track) => {
    const isThere = track.absent <= MOST_ABSENT * length;
    const mean = track.area / length;
    const change = isThere && track.overhang !== null ? track.overhang + mean : NaN;
    track.overhang = isThere ? track.change - mean : null;
    track.change = track.area = track.absent = 0;
    for (const sum of ['steps', 'ticks', 'squares', 'blockSteps', 'blockSquares'] as const)
      track[sum] *= DECAY;
    if (!Number.isNaN(change)) {
      track.blockSteps += steps;
      track.blockSquares += steps * (change / norm) ** 2;
    }
    return change;
  });
  state.lastLength = length;
  state.length = 0;
  return { moves: whole.map((change) => change / norm), whole, steps };
}
