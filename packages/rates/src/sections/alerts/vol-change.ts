/** One side of the test: its evidence, and the steps over which that has built up, with their total size. */
interface Side {
  evidence: number;
  steps: number;
  total: number;
}

/**
 * Page's CUSUM test for a lasting change in the mean absolute move, on each side. Sizes are measured against their
 * running mean since the last change, and capped, so that one large move is no change in vol, however fat the tails.
 */
export interface VolChangeTest {
  /** The running mean, and how many steps it rests on. */
  usual: number;
  count: number;
  /** The first sizes since a change, held until a wild one can be told from the rest. */
  first: number[];
  up: Side;
  down: Side;
}

/** What a test that has fired found: the new mean size over the old, and for how many steps it has held. */
export interface VolChange {
  ratio: number;
  steps: number;
}

/** In usual sizes. Set by simulation, for the quickest sight of a doubling at the stated rate of false alarms. */
const UP = { allowance: 1.35, cap: 3, threshold: 4.6 };
const DOWN = { allowance: 0.7, threshold: 4.8 };
/** The running mean is a plain average up to this many steps, and then forgets at that pace. */
const MEMORY = 250;
/** A mean of n steps is uncertain, so the allowances widen by this over √n. */
const UNCERTAINTY = 0.4;
const FEWEST_STEPS = 20;

const noEvidence = (): Side => ({ evidence: 0, steps: 0, total: 0 });

export function newVolChangeTest(): VolChangeTest {
  return { usual: 0, count: 0, first: [], up: noEvidence(), down: noEvidence() };
}

function accumulate(side: Side, increment: number, size: number): Side {
  const evidence = side.evidence + increment;
  return evidence > 0 ? { evidence, steps: side.steps + 1, total: side.total + size } : noEvidence();
}

/** Holds a size, and starts the running mean once there are enough. */
function warmUp(test: VolChangeTest, size: number): void {
  if (test.first.push(size) < FEWEST_STEPS) return;
  const sizes = test.first.splice(0).sort((a, b) => a - b);
  // Judged by the second largest, not the median: most of a sticky rate's sizes are next to nothing.
  const most = UP.cap * sizes[FEWEST_STEPS - 2];
  test.usual = sizes.reduce((sum, each) => sum + Math.min(each, most), 0) / FEWEST_STEPS;
  test.count = FEWEST_STEPS;
}

/** Takes the next move's size, which is above zero. `caution` raises both thresholds, for a feed of many steps a day. */
export function testVolChange(test: VolChangeTest, given: number, caution = 0): VolChange | undefined {
  const { usual, count } = test;
  if (count === 0) {
    warmUp(test, given);
    return undefined;
  }
  const doubt = UNCERTAINTY / Math.sqrt(count);
  // The mean's own cap is looser, or it would be slow to learn a vol many times the old.
  const size = Math.min(given, 3 * UP.cap * usual);
  const relative = Math.min(size / usual, UP.cap);
  test.up = accumulate(test.up, relative - UP.allowance - doubt, size);
  test.down = accumulate(test.down, DOWN.allowance - doubt / 2 - relative, size);
  const fired =
    test.up.evidence > UP.threshold + caution
      ? test.up
      : test.down.evidence > DOWN.threshold + caution / 2
        ? test.down
        : undefined;
  if (fired) {
    // The steps that fired the test overstate the change, so the new mean is learnt from those after them.
    Object.assign(test, newVolChangeTest());
    return { ratio: fired.total / fired.steps / usual, steps: fired.steps };
  }
  test.count = Math.min(count + 1, MEMORY);
  test.usual += (size - usual) / test.count;
  return undefined;
}
