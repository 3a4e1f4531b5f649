import { DAY } from '@driftline/core';
import { formatTime, type Tick } from '@driftline/schema';
import { type Aside, Asides } from './asides.ts';
import { type Clock, orderOf, slotOf } from './clock.ts';
import { follow, type Leap, LONGEST_MISDATED_RUN, type Savepoint } from './leaps.ts';
import {
  type ObservationBatch,
  reject,
  rejectAll,
  rejectRepeat,
  repeats,
  type Stage,
} from './observation.ts';
import { isFalseSilence } from './false-silence.ts';
import { DECADE, holdLimit, isSlow, leapLimit, learnRhythm, type Rhythm, vastLimit } from './rhythm.ts';

/** Ticks from well before a symbol's first, and how many others have been accepted since the latest of them. */
interface Early {
  ticks: Tick[];
  age: number;
}

export interface TimelineState {
  /** The latest accepted tick, and the time of the earliest if that is known. */
  last: Tick | null;
  first: number | null;
  rhythm: Rhythm;
  /** A tick far ahead, which waits for later ones to confirm its date; then those. */
  held: Tick[];
  leaps: Leap[];
  asides: Aside[];
  /** They are history if they go on or reach the first, and otherwise misdated. */
  early: Early | null;
}

/** The stages after the timeline, which it can put back as they were. */
export interface Reversible extends Stage {
  save(): Savepoint;
  restore(savepoint: Savepoint, symbol: string, batch: ObservationBatch): void;
  /** Whether the symbol has had fixings on that day of the week. */
  opensOn: (time: number) => boolean;
  /** The mean size of the symbol's recent moves, or 0 if that is not known. */
  usualMove(): number;
}

/**
 * Passes on the ticks whose times make sense. Nothing in a tick tells a wrong clock from a closure, so a leap forward
 * is believed on trial. If the feed goes back into the silence, the leap is undone and its ticks are set aside. They
 * return if the feed fills the silence or goes on from them, and are rejected if it covers their times itself.
 */
export class Timeline implements Stage {
  readonly #state: TimelineState;
  readonly #clock: Clock;
  readonly #next: Reversible;
  readonly #asides: Asides;

  constructor(state: TimelineState, clock: Clock, next: Reversible) {
    this.#state = state;
    this.#clock = clock;
    this.#next = next;
    this.#asides = new Asides(state.asides, clock, next.opensOn);
  }

  push(tick: Tick, batch: ObservationBatch): void {
    const { last } = this.#state;
    if (last !== null && this.#isRoutine(tick, last)) return this.#pass(tick, last, batch);
    this.#judge(tick, batch);
  }

  /** Whether a tick comes in good time while nothing is in doubt, as nearly all do. It allocates nothing. */
  #isRoutine({ time }: Tick, last: Tick): boolean {
    const { held, asides, early, rhythm } = this.#state;
    const clock = this.#clock;
    if (held.length > 0 || asides.length > 0 || early !== null || clock.fixings) return false;
    return time > last.time && time - last.time <= leapLimit(clock, rhythm);
  }

  #judge(tick: Tick, batch: ObservationBatch): void {
    const { last, asides } = this.#state;
    const { fixings } = this.#clock;
    if (last && (tick.time <= last.time || fixings)) {
      const behind = slotOf(last.time, this.#clock) - slotOf(tick.time, this.#clock);
      if ((fixings ? behind === 0 : tick.time === last.time) && repeats(tick, last))
        return rejectRepeat(batch, tick);
      if (behind >= 0 && this.#wentBack(tick, behind, batch)) return this.push(tick, batch);
      if (behind > 0) return this.#backdated(tick, last, batch);
      // A sampled step takes its latest tick, so one that was overtaken has nothing to add.
      if (behind === 0) return !fixings && tick.time < last.time ? undefined : this.#accept(tick, batch);
    }
    if (asides.length === 0) return this.#ahead(tick, batch);
    if (asides.some((aside) => this.#decides(aside, tick, batch))) return this.push(tick, batch);
    this.#ahead(tick, batch);
    const joined = this.#asides.joinedBy(this.#state.last);
    if (joined) this.#bringBack(joined, batch).doubted = true;
  }

  /** Nothing more will come, so the ticks that wait are judged as they stand. */
  end(batch: ObservationBatch): void {
    const state = this.#state;
    if (state.early && this.#isYoung() && state.early.ticks.length > state.leaps[0].ticks.length)
      this.#admitEarly(state.early, batch);
    while (state.held.length) {
      const { last, held } = state;
      if (!last || !this.#endsMisdated(last, held)) this.#release(batch);
      else
        rejectAll(batch, held.splice(0), 'future', `it ends the input, long after ${formatTime(last.time)}`);
    }
    for (const aside of [...state.asides]) {
      if (this.#asides.joins(aside, state.last)) this.#bringBack(aside, batch);
      else this.#asides.reject(aside, batch);
    }
    this.#dropEarly(batch);
  }

  /** A lone tick has no other to vouch for its date, so it is believed only after what a closure explains. */
  #endsMisdated(last: Tick, held: Tick[]): boolean {
    const { rhythm } = this.#state;
    const silence = held[0].time - last.time;
    const isVast = silence > vastLimit(this.#clock, rhythm);
    if (held.length === 1) return isVast || silence > 10 * Math.max(holdLimit(this.#clock, rhythm), DAY);
    return isVast && (silence > DECADE || isFalseSilence(last, held, this.#next.usualMove()));
  }

  /** A tick later than the last. */
  #ahead(tick: Tick, batch: ObservationBatch): void {
    const { last, held, rhythm } = this.#state;
    const limit = holdLimit(this.#clock, rhythm);
    const near = last === null || tick.time - last.time <= limit;
    const waiting = held.at(-1);
    if (!waiting) return near ? this.#accept(tick, batch) : void held.push(tick);

    const isVast = last !== null && held[0].time - last.time > vastLimit(this.#clock, rhythm);
    if (tick.time === waiting.time) {
      if (repeats(tick, waiting)) rejectRepeat(batch, tick);
      else held[held.length - 1] = tick;
    } else if (last && (near || tick.time < held[0].time - (this.#clock.fixings || isVast ? limit : 0))) {
      if (isVast)
        rejectAll(batch, held.splice(0), 'future', `the feed went back to ${formatTime(tick.time)}`);
      else this.#setAside(held.splice(0), tick, batch);
      this.push(tick, batch);
    } else if (held.push(tick) > LONGEST_MISDATED_RUN) {
      // These are too many to be misdated, but the few before them may be.
      if (last && this.#isYoung() && isFalseSilence(last, held, this.#next.usualMove()))
        rejectAll(batch, this.#undo(0, batch), 'late', `the feed starts at ${formatTime(held[0].time)}`);
      this.#release(batch);
    } else if (!isVast || slowedDown(held, limit)) this.#release(batch);
  }

  #release(batch: ObservationBatch): void {
    const [first, ...followers] = this.#state.held.splice(0);
    this.#accept(first, batch);
    for (const tick of followers) this.push(tick, batch);
  }

  #accept(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const { last, leaps, rhythm, asides, early } = state;
    const silence = last ? tick.time - last.time : Infinity;
    if (silence > leapLimit(this.#clock, rhythm) || (silence > DAY && !this.#next.opensOn(tick.time)))
      leaps.push({ from: last, before: this.#next.save(), ticks: [] });
    if (!last) state.first = tick.time;
    this.#pass(tick, last ?? tick, batch);
    if (asides.length) this.#asides.age(tick, batch);
    if (early && ++early.age > LONGEST_MISDATED_RUN) this.#dropEarly(batch);
  }

  #pass(tick: Tick, last: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    if (tick.time > last.time) learnRhythm(state.rhythm, tick.time - last.time);
    if (state.leaps.length > 0) follow(state.leaps, tick);
    state.last = tick;
    this.#next.push(tick, batch);
  }

  /** Undoes the leap that a tick contradicts, if there is one. The tick is `behind` the last by that many steps. */
  #wentBack(tick: Tick, behind: number, batch: ObservationBatch): boolean {
    const { leaps, last } = this.#state;
    const place = this.#order(tick.time);
    const index = leaps.findLastIndex(({ from, ticks, doubted }) => {
      const start = this.#order(ticks[0].time);
      if (doubted && place === start) return !repeats(tick, ticks[0]);
      if (!from || place <= this.#order(from.time)) return false;
      // Within a step, ticks often overtake one another after a short pause.
      if (behind === 0 && start - from.time < 10 * leapLimit(this.#clock, this.#state.rhythm)) return false;
      // A run longer than its leap overlaps the true times. Among fixings that looks like a correction, and is one.
      const overlaps =
        !isSlow(this.#clock, this.#state.rhythm) &&
        (last as Tick).time - tick.time >= (start - from.time) / 2 &&
        !ticks.some((each) => each.time === tick.time && repeats(tick, each));
      return place < start || overlaps;
    });
    if (index >= 0) this.#setAside([...this.#undo(index, batch), ...this.#state.held.splice(0)], tick, batch);
    return index >= 0;
  }

  /** Takes back the ticks from a leap on, and gives them. */
  #undo(index: number, batch: ObservationBatch): Tick[] {
    const undone = this.#state.leaps.splice(index);
    const [{ from, before, ticks }] = undone;
    this.#state.last = from;
    this.#state.rhythm.recent = [0, 0];
    this.#next.restore(before, ticks[0].symbol, batch);
    return undone.flatMap((leap) => leap.ticks);
  }

  #setAside(ticks: Tick[], back: Tick, batch: ObservationBatch): void {
    this.#asides.add(ticks, { from: this.#state.last?.time ?? null, back }, batch);
  }

  /** Decides on the ticks aside, if `tick` has come up to them. */
  #decides(aside: Aside, tick: Tick, batch: ObservationBatch): boolean {
    const { last, rhythm, leaps, held } = this.#state;
    const previous = (held.at(-1) ?? last ?? tick).time;
    const verdict = this.#asides.verdict(aside, tick, previous, leapLimit(this.#clock, rhythm));
    if (verdict === 'misdated') this.#asides.reject(aside, batch);
    if (verdict !== 'real') return verdict !== undefined;
    // So the ticks since were the misdated ones, if they leapt themselves. Among fixings they may have filled a gap.
    if (!this.#clock.fixings) {
      const index = leaps.findIndex(({ from }) => (from?.time ?? null) === aside.from);
      const strays = [...(index < 0 ? [] : this.#undo(index, batch)), ...held.splice(0)];
      rejectAll(batch, strays, 'late', `the feed went on to ${formatTime(tick.time)}`);
    }
    this.#bringBack(aside, batch);
    // The feed has now vouched for them twice.
    leaps.length = 0;
    return true;
  }

  #bringBack(aside: Aside, batch: ObservationBatch): Leap {
    const [first, ...later] = aside.ticks;
    this.#asides.remove(aside);
    if (this.#state.held[0]?.time < first.time) this.#release(batch);
    const { last, leaps } = this.#state;
    const leap: Leap = { from: last, before: this.#next.save(), ticks: [] };
    if (last && first.time <= last.time) {
      for (const tick of aside.ticks) this.push(tick, batch);
      return leap;
    }
    if (last && first.time - last.time <= leapLimit(this.#clock, this.#state.rhythm)) leaps.push(leap);
    this.#accept(first, batch);
    for (const tick of later) this.push(tick, batch);
    return leap;
  }

  /** A tick for a step before the last's. */
  #backdated(tick: Tick, last: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const { first, rhythm, leaps } = state;
    const slow = isSlow(this.#clock, rhythm);
    if (first !== null && tick.time < first && (slow || this.#isYoung()))
      return this.#early(tick, first, batch);
    if (!slow) return reject(batch, tick, 'late', `the feed has reached ${formatTime(last.time)}`);
    // If its leap is undone and then brought back, it must come too.
    const leap = leaps.findLast(({ ticks }) => ticks[0].time <= tick.time);
    if (leap && leap.ticks.length < 2 * LONGEST_MISDATED_RUN) leap.ticks.push(tick);
    this.#next.push(tick, batch);
  }

  /** A tick from before the `first`. */
  #early(tick: Tick, first: number, batch: ObservationBatch): void {
    const state = this.#state;
    const limit = holdLimit(this.#clock, state.rhythm);
    if (state.early?.age && !state.early.ticks.some(({ time }) => Math.abs(time - tick.time) <= limit))
      this.#dropEarly(batch);
    const early = (state.early = { ticks: state.early?.ticks ?? [], age: 0 });
    // One sampled tick just before the first was only overtaken.
    const mayReach = this.#clock.fixings || early.ticks.some(({ time }) => time < tick.time);
    const reachesFirst =
      mayReach && first - tick.time <= (this.#clock.fixings ? limit : leapLimit(this.#clock, state.rhythm));
    if (early.ticks.push(tick) > LONGEST_MISDATED_RUN || reachesFirst) this.#admitEarly(early, batch);
  }

  #admitEarly({ ticks }: Early, batch: ObservationBatch): void {
    const state = this.#state;
    state.early = null;
    // The first ticks may be the misdated ones, so the symbol starts again without them.
    if (this.#isYoung() && ticks.length > 1 && ticks[0].time < ticks[1].time) {
      this.#setAside([...this.#undo(0, batch), ...state.held.splice(0)], ticks[0], batch);
      for (const tick of ticks) this.push(tick, batch);
      return;
    }
    for (const tick of ticks) {
      state.first = Math.min(state.first ?? Infinity, tick.time);
      this.#backdated(tick, state.last as Tick, batch);
    }
  }

  #dropEarly(batch: ObservationBatch): void {
    const { early, first } = this.#state;
    if (early) rejectAll(batch, early.ticks, 'late', `the feed starts at ${formatTime(first as number)}`);
    this.#state.early = null;
  }

  /** Whether all the symbol's ticks can still be taken back. */
  #isYoung(): boolean {
    return this.#state.leaps[0]?.from === null;
  }

  #order(time: number): number {
    return orderOf(time, this.#clock);
  }
}

/** A wrong clock keeps the feed's rhythm. Three ticks that are each far from the one before show a slower feed. */
function slowedDown(held: Tick[], limit: number): boolean {
  return held.length === 3 && held[1].time - held[0].time > limit && held[2].time - held[1].time > limit;
}
