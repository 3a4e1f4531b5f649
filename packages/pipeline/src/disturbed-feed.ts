// Feeds for tests: a clean one, and the same as a careless publisher would send it.
import { DAY, type Random } from '@driftline/core';
import type { Tick } from '@driftline/schema';

const YEAR = 365 * DAY;

/** A mean-reverting rate whose vol wanders. Daily ticks skip weekends. */
export function cleanFeed({ normal }: Random, step: number, length: number): Tick[] {
  let [time, rate, logVol] = [Date.UTC(2001, 0, 1), 5, 0];
  return Array.from({ length }, () => {
    do time += step;
    while (step === DAY && new Date(time).getUTCDay() % 6 === 0);
    logVol = 0.97 * logVol + 0.1 * normal();
    rate += 0.04 * Math.sqrt(step / DAY) * Math.exp(logVol) * normal() + 0.002 * (5 - rate);
    return { symbol: 'X', time, rate };
  });
}

/**
 * Sends `ticks` with a fault every 25 to 125 ticks: a misdated run, and among fixings also a wrong value that is
 * corrected, fixings that come late, or an old one again. `sound` is what a file without the faults would hold.
 */
export function disturb(
  { uniform }: Random,
  ticks: Tick[],
  { step, fixings }: { step: number; fixings: boolean },
): { sent: Tick[]; sound: Tick[] } {
  const upTo = (most: number): number => Math.ceil(uniform() * most);
  const pick = <Item>(items: Item[]): Item => items[upTo(items.length) - 1];
  const slots = ticks.map((tick) => [tick]);
  const lost = new Set<Tick>();
  const sendLater = (tick: Tick, after: number): number =>
    slots[Math.min(after + upTo(pick([3, 20, 300])), slots.length - 1)].push(tick);

  for (let at = 20 + upTo(100); at < ticks.length - 60; at += 25 + upTo(100)) {
    const fault = fixings ? pick(['misdated', 'wrong', 'late', 'again']) : 'misdated';
    const run = ticks.slice(at, at + pick([1, 2, upTo(20), 20]));
    if (fault === 'again') sendLater(ticks[at], at);
    else if (fault === 'misdated') {
      // A fixing that is dated among the others is a correction, for all that anyone can tell.
      const ahead = fixings ? [45 * step, 98 * step] : [25 * step, 90 * step, 1500 * step];
      const behind = fixings ? [] : [-200 * step, -DAY];
      const shift = pick([...ahead, ...behind, 45 * DAY, YEAR, 70 * YEAR, -30 * YEAR]);
      const misdated = run.map((tick) => ({ ...tick, time: tick.time + shift }));
      if (uniform() < 0.5) slots[at].unshift(...misdated);
      else run.forEach((tick, index) => (lost.add(tick), (slots[at + index][0] = misdated[index])));
    } else {
      const mistype = pick([(rate: number) => rate * 10, (rate: number) => rate + 0.5, () => 0]);
      run.forEach((tick, index) => {
        slots[at + index].splice(0, 1, ...(fault === 'wrong' ? [{ ...tick, rate: mistype(tick.rate) }] : []));
        sendLater(tick, at + run.length);
      });
    }
  }
  return { sent: slots.flat(), sound: ticks.filter((tick) => !lost.has(tick)) };
}
