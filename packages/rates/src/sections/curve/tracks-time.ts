import type { Block } from '../../features/time-blocks.ts';

/** The correlation of level with time beyond which the two cannot be told apart. */
const TRACKS_TIME = 0.9;

/** Whether the level is so nearly a straight line in time that a curve in one is a curve in the other. */
export function tracksTime(blocks: Block[]): boolean {
  if (blocks.length < 3) return false;
  // prettier-ignore
  let moves = 0, time = 0, level = 0, times = 0, levels = 0, cross = 0;
  for (const block of blocks) {
    const t = block.key - blocks[0].key;
    const x = block.level - blocks[0].level;
    moves += block.moves;
    time += block.moves * t;
    level += block.moves * x;
    times += block.moves * t * t;
    levels += block.moves * x * x + block.levelSquares;
    cross += block.moves * t * x;
  }
  const covariance = moves * cross - time * level;
  return covariance ** 2 > TRACKS_TIME ** 2 * (moves * times - time ** 2) * (moves * levels - level ** 2);
}
