import type { Alert, Estimate } from '@driftline/rates/record';
import { LISTED_ALERTS } from './alerts.ts';
import { MAX_POINTS, type Point, pointOf } from './point.ts';

const sizeOf = (texts: string[]): number => texts.reduce((sum, json) => sum + json.length, 0);

/**
 * One symbol's whole past, thinned evenly: it keeps every estimate, then every second, every fourth, and so on.
 * Alerts are not thinned: it keeps the latest, as many as it has points, and at least those that the page lists.
 */
export class History {
  /** The size of its points and alerts. They are held as JSON, which is compact and can be counted. */
  bytes = 0;
  private kept: string[] = [];
  private raised: string[] = [];
  private stride = 1;
  /** Distinct times so far, less one. */
  private rank = -1;
  private lastTime = -Infinity;

  get length(): number {
    return this.kept.length;
  }

  add(estimate: Estimate, time: number): void {
    if (time < this.lastTime) {
      // Misdated observations were taken back, or else the symbol is being estimated anew.
      if (estimate.alerts?.some(({ kind }) => kind === 'restated')) this.dropFrom(time);
      else this.clear();
    }
    const supersedes = time === this.lastTime;
    if (!supersedes) this.rank++;
    this.lastTime = time;
    if (this.rank % this.stride === 0) {
      if (supersedes) this.bytes -= this.kept.pop()?.length ?? 0;
      this.keep(this.kept, pointOf(estimate));
    }
    for (const alert of estimate.alerts ?? []) this.keep(this.raised, alert);
    if (this.length > MAX_POINTS) this.halve();
    else this.dropOldAlerts();
  }

  private dropFrom(time: number): void {
    this.kept = this.kept.filter((json) => (JSON.parse(json) as Point).time < time);
    this.bytes = sizeOf(this.kept) + sizeOf(this.raised);
  }

  halve(): void {
    this.kept = this.kept.filter((_, index) => index % 2 === 0);
    this.bytes = sizeOf(this.kept) + sizeOf(this.raised);
    this.stride *= 2;
    this.dropOldAlerts();
  }

  points(): Point[] {
    return this.kept.map((json) => JSON.parse(json) as Point);
  }

  alerts(): Alert[] {
    return this.raised.map((json) => JSON.parse(json) as Alert);
  }

  private keep(list: string[], item: Point | Alert): void {
    const json = JSON.stringify(item);
    list.push(json);
    this.bytes += json.length;
  }

  private dropOldAlerts(): void {
    this.bytes -= sizeOf(this.raised.splice(0, this.raised.length - Math.max(LISTED_ALERTS, this.length)));
  }

  private clear(): void {
    [this.kept, this.raised, this.bytes, this.stride, this.rank] = [[], [], 0, 1, -1];
  }
}
