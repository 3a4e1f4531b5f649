/** Before any time, so that a long enough period holds them all. */
const ORIGIN = -(2 ** 50);

interface Kept {
  time: number;
  /** How many distinct times came before it. */
  rank: number;
  /** JSON is compact, and can be counted. */
  json: string;
}

/**
 * A history thinned evenly to fit. It keeps the first item of each period, and the last of all. The periods double
 * from a millisecond, so histories with the same times keep the same ones.
 */
export class Thinned<Item> {
  /** The size of what it holds, as JSON. */
  bytes = 0;
  private kept: Kept[] = [];
  private period = 1;
  private last?: Omit<Kept, 'json'> & { make: () => Item };

  /** How many distinct times it has been given. */
  get total(): number {
    return (this.last?.rank ?? -1) + 1;
  }

  /** An item supersedes those from its own time on. It is made only if it is kept. */
  add(time: number, make: () => Item): void {
    while ((this.kept.at(-1)?.time ?? -Infinity) >= time) this.bytes -= this.kept.pop()?.json.length ?? 0;
    const before = this.last && this.last.time <= time ? this.last : this.kept.at(-1);
    const rank = before ? before.rank + Number(before.time < time) : 0;
    this.last = { time, rank, make };
    if (!this.opensPeriod(time, this.kept.at(-1))) return;
    const json = JSON.stringify(make());
    this.kept.push({ time, rank, json });
    this.bytes += json.length;
  }

  /** Thins it to at most so many bytes and items, but never below its first. */
  fit(bytes: number, count = Infinity): void {
    while (this.kept.length > 1 && (this.bytes > bytes || this.kept.length > count)) {
      this.period *= 2;
      this.kept = this.kept.filter(({ time }, at, all) => this.opensPeriod(time, all[at - 1]));
      this.bytes = this.kept.reduce((sum, { json }) => sum + json.length, 0);
    }
  }

  items(): Item[] {
    const items = this.kept.map(({ json }) => JSON.parse(json) as Item);
    return this.last && this.last.time !== this.kept.at(-1)?.time ? [...items, this.last.make()] : items;
  }

  private opensPeriod(time: number, before?: Kept): boolean {
    return (
      !before || Math.floor((time - ORIGIN) / this.period) > Math.floor((before.time - ORIGIN) / this.period)
    );
  }
}
