/** Lets a partition's loops wait for each other. */
export class Wakeup {
  private waiting: (() => void)[] = [];

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => this.notify());
  }

  /** Says that some condition may have come true. */
  notify(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  /** Resolves when `condition` holds, or at the signal. */
  async until(condition: () => boolean): Promise<void> {
    while (!this.signal.aborted && !condition())
      await new Promise<void>((resolve) => this.waiting.push(resolve));
  }
}
