/** A forecast over several steps that waits for its outcome. */
export interface Pending<Made> {
  /** What was known, or said, when it was made. */
  made: Made;
  steps: number;
  /** Sums over its steps so far: of what is being forecast, and of the squared calendar factors. */
  total: number;
  exposure: number;
}

/** Overlapping forecasts say much the same, so few wait at once, whatever the horizon. */
const MOST_PENDING = 4;

/** The steps between two forecasts that are kept to learn from. */
export function strideOf(horizon: number): number {
  return Math.ceil(horizon / MOST_PENDING);
}

/** Whether to keep the forecast that is about to see its first step. */
export function isDue(queue: Pending<unknown>[], horizon: number): boolean {
  return queue.length === 0 || queue[queue.length - 1].steps >= strideOf(horizon);
}

export function newPending<Made>(made: Made): Pending<Made> {
  return { made, steps: 0, total: 0, exposure: 0 };
}

/** Adds a step to every waiting forecast, and takes out the one that it completes, if any. */
export function advance<Made>(
  queue: Pending<Made>[],
  horizon: number,
  value: number,
  factor: number,
): Pending<Made> | undefined {
  for (const pending of queue) {
    pending.steps++;
    pending.total += value;
    pending.exposure += factor * factor;
  }
  return queue[0].steps === horizon ? queue.shift() : undefined;
}
