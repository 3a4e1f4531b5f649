import type { Estimate } from '@driftline/rates/record';
import { MAX_POINTS, type Point, pointOf } from './point.ts';

/** One symbol's whole past, thinned evenly: it keeps every estimate, then every second, every fourth, and so on. */
export class History {
  /** The size of its points. They are held as JSON, which is compact and can be counted. */
  bytes = 0;
  private kept: string[] = [];
  private stride = 1;
  /** Distinct times so far, less one. */
  private rank = -1;
  private lastTime = -Infinity;

  get length(): number {
    return this.kept.length;
  }

  add(estimate: Estimate, time: number): void {
    if (time < this.lastTime) this.clear(); // the symbol is being estimated anew
    const supersedes = time === this.lastTime;
    if (!supersedes) this.rank++;
    this.lastTime = time;
    if (this.rank % this.stride !== 0) return;

    if (supersedes) this.bytes -= this.kept.pop()?.length ?? 0;
    const json = JSON.stringify(pointOf(estimate));
    this.kept.push(json);
    this.bytes += json.length;
    if (this.length > MAX_POINTS) this.halve();
  }

  halve(): void {
    this.kept = this.kept.filter((_, index) => index % 2 === 0);
    this.bytes = this.kept.reduce((sum, json) => sum + json.length, 0);
    this.stride *= 2;
  }

  points(): Point[] {
    return this.kept.map((json) => JSON.parse(json) as Point);
  }

  private clear(): void {
    [this.kept, this.bytes, this.stride, this.rank] = [[], 0, 1, -1];
  }
}
