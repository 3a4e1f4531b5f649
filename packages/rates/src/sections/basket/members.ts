/** What is known of one member on its own. Counts are of the filter's moves, which intraday span several steps. */
export interface Member {
  /** Whether the running covariances have a row for it. */
  tracked: boolean;
  /** Its moves so far, those since it last had one, and those since it last had one that was not zero. */
  moves: number;
  silent: number;
  still: number;
  /** Running means of its squared moves, and the sum of the slow one's weights. */
  fast: number;
  slow: number;
  weight: number;
}

/** The moves that a member needs for its figures. */
export const WARM_UP = 20;
/**
 * A holiday leaves a member's figures as they were. After this many missing moves they are withdrawn, and after
 * `stretch` times as many it starts afresh, so that a night's closure costs it no history.
 */
const LONGEST_SILENCE = 21;
/** After this many moves without a change, it starts afresh too. */
const LONGEST_STILLNESS = 250;
/** The half-life of the scale that members share, in moves. */
const SCALE_HALF_LIFE = 8;
const SLOW_DECAY = 2 ** (-1 / 250);

export function newMember(): Member {
  return { tracked: false, moves: 0, silent: 0, still: 0, fast: 0, slow: 0, weight: 0 };
}

/** Takes a member's next move, or NaN. `stretch` multiplies half-lives. */
export function noteMove(member: Member, move: number, stretch: number): void {
  member.still = move ? 0 : member.still + 1;
  member.silent = Number.isNaN(move) ? member.silent + 1 : 0;
  const hasLapsed =
    member.silent > LONGEST_SILENCE * stretch || (member.still > LONGEST_STILLNESS && member.slow > 0);
  if (hasLapsed) Object.assign(member, newMember(), { silent: member.silent });
  if (member.silent > 0) return;
  member.moves++;
  member.weight = SLOW_DECAY * member.weight + 1;
  member.slow += (move * move - member.slow) / member.weight;
  const gain = Math.max(1 - 2 ** (-1 / (SCALE_HALF_LIFE * stretch)), 1 / member.moves);
  member.fast += gain * (move * move - member.fast);
}

/** Whether it has just gained the history to be tracked. */
export function isReady({ tracked, moves, still, slow }: Member): boolean {
  return !tracked && moves >= WARM_UP && still < WARM_UP / 2 && slow > 0;
}

export function hasFigures({ tracked, silent }: Member): boolean {
  return tracked && silent <= LONGEST_SILENCE;
}

/**
 * The variance that is added to a member's own, so that a few days of equal rounded moves are not taken for a perfect
 * hedge: that of rounding to `tick`, and no more than a small part of the whole for a rate that seldom moves.
 * Nor is it more than the `ownShare` that the member has shown, give or take one move: rates that always move together
 * do not round apart.
 */
export function roundingVariance({ slow, moves }: Member, tick: number, ownShare = 1): number {
  return Math.min((tick * tick) / 12, slow / 5, slow * (ownShare + 1 / (moves + 1)));
}
