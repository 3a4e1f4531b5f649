import { formatCount } from '@driftline/present';

/** In milliseconds. A run shorter than the first delay shows nothing. */
const FIRST_DELAY = 500;
const REFRESH = 200;

/** One line on a terminal's standard error that shows how far a long read has come. */
export class Progress {
  #due = performance.now() + FIRST_DELAY;
  #shown = false;

  show(bytes: number, total: number | undefined, ticks: number): void {
    if (!process.stderr.isTTY || performance.now() < this.#due) return;
    this.#due = performance.now() + REFRESH;
    this.#shown = true;
    const done = total ? `${Math.floor((100 * bytes) / total)}%` : `${formatCount(bytes / 1e6)} MB`;
    process.stderr.write(`\r${done} read, ${formatCount(ticks)} ticks\x1b[K`);
  }

  /** Call before writing anything else. */
  clear(): void {
    if (this.#shown) process.stderr.write('\r\x1b[K');
    this.#shown = false;
  }
}
