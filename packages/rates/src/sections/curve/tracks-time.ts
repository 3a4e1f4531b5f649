import type { Block } from '../../features/time-blocks.ts';

/** The correlation of level with time beyond which the two cannot be told apart. */
const TRACKS_TIME = 0.9;

/** Whether the level is so nearly a straight line in time that a curve in one is a curve in the other. */
export function tracksTime(blocks: Block[]): boolean {
  if (blocks.length < 3) return false;
  let [moves, time, level, times, levels, cross] = [0, 0, 0, 0, 0, 0];
  for (const block of blocks) {
    const [t, x] = [block.key - blocks[0].key, block.level - blocks[0].level];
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
