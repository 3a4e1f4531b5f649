import { formatTime, type Tick } from '@driftline/schema';
import { type Clock, orderOf } from './clock.ts';
import { LONGEST_MISDATED_RUN } from './leaps.ts';
import { type ObservationBatch, rejectAll, repeats } from './observation.ts';

/** Bounds a symbol's state, whatever its feed does. */
const MOST_ASIDES = 8;

/** Ticks that the feed went back from, in order of time. They were misdated, or it went back to fill a gap. */
export interface Aside {
  ticks: Tick[];
  /** The time of the tick before their leap. */
  from: number | null;
  /** The tick that the feed went back to. */
  back: Tick;
  /** How many ticks have counted against them. */
  age: number;
}

/** A symbol's ticks aside, earliest first, and what the feed's later ticks say of them. */
export class Asides {
  readonly all: Aside[];
  readonly #clock: Clock;
  readonly #opensOn: (time: number) => boolean;

  constructor(all: Aside[], clock: Clock, opensOn: (time: number) => boolean) {
    this.all = all;
    this.#clock = clock;
    this.#opensOn = opensOn;
  }

  add(ticks: Tick[], { from, back }: Pick<Aside, 'from' | 'back'>, batch: ObservationBatch): void {
    const { all } = this;
    all.push({ ticks: ticks.sort((a, b) => a.time - b.time), from, back, age: 0 });
    all.sort((a, b) => a.ticks[0].time - b.ticks[0].time);
    if (all.length > MOST_ASIDES) this.reject(all[MOST_ASIDES], batch);
  }

  /** False if it had gone already. */
  remove(aside: Aside): boolean {
    const index = this.all.indexOf(aside);
    return index >= 0 && this.all.splice(index, 1).length > 0;
  }

  reject(aside: Aside, batch: ObservationBatch): void {
    if (this.remove(aside))
      rejectAll(batch, aside.ticks, 'future', `the feed went back to ${formatTime(aside.back.time)}`);
  }

  /** Counts an accepted tick against them. Fixings age only once passed: the feed may be filling in years of history. */
  age({ time }: Tick, batch: ObservationBatch): void {
    for (const aside of this.all.filter(({ ticks }) => !this.#clock.fixings || ticks[0].time < time))
      if (++aside.age > LONGEST_MISDATED_RUN) this.reject(aside, batch);
  }

  /** What a tick shows, if it has come up to them. It follows one at `previous`, and a silence over `limit` is a leap. */
  verdict(aside: Aside, tick: Tick, previous: number, limit: number): 'real' | 'misdated' | undefined {
    const { ticks } = aside;
    const { fixings } = this.#clock;
    const order = ({ time }: Tick): number => orderOf(time, this.#clock);
    const end = ticks[ticks.length - 1];
    if (order(tick) < order(fixings ? ticks[0] : end) || tick.time - end.time > limit) return undefined;
    const jumps = tick.time - previous > limit;
    if (!fixings) return jumps && tick.time > end.time ? 'real' : 'misdated';
    // A fixing that jumps in among them corrects one. One that walks in gives the true rate for that date.
    const overwrites = !jumps && ticks.some((each) => order(each) === order(tick) && !repeats(tick, each));
    return !overwrites && this.#fitsCalendar(aside) ? 'real' : 'misdated';
  }

  /** Whether the `last` fixing is within a step, or a weekend, of theirs. */
  joins(aside: Aside, last: Tick | null): last is Tick {
    const { step, fixings } = this.#clock;
    const start = aside.ticks[0].time;
    if (!last || !fixings || last.time >= start) return false;
    let next = last.time + step;
    for (let shut = 0; shut < 2 && !this.#opensOn(next); shut++) next += step;
    return start < next + step / 2 && this.#fitsCalendar(aside);
  }

  /** The fixings that `last` joins, if their rates follow on from it better than they lead to where the feed went back. */
  joinedBy(last: Tick | null): Aside | undefined {
    return this.all.find((aside) => {
      const { ticks, back } = aside;
      const leadsBack = Math.abs(ticks[ticks.length - 1].rate - back.rate);
      return this.joins(aside, last) && Math.abs(ticks[0].rate - last.rate) <= leadsBack;
    });
  }

  #fitsCalendar({ ticks }: Aside): boolean {
    return ticks.every(({ time }) => this.#opensOn(time));
  }
}
