import type { Tick } from '@driftline/schema';

/** A normal move exceeds this many mean moves once in 700 times. */
const ORDINARY = 4;

/**
 * Whether a vast silence, between a tick and two or more `later` ones, was made by wrong dates on either side. In a real
 * one the rate wanders off. So it was if the rate makes only an ordinary move across it, or if sorting made the two
 * sides neighbours.
 */
export function isFalseSilence(last: Tick, later: Tick[], usualMove: number): boolean {
  const travelled = later.slice(1).reduce((sum, { rate }, at) => sum + Math.abs(rate - later[at].rate), 0);
  const move = Math.max(travelled / (later.length - 1), usualMove);
  return Math.abs(later[0].rate - last.rate) <= ORDINARY * move || breaksOrder([last, ...later]);
}

/** Whether the ticks ran one way through their source, oldest or newest first, but for the first of them. */
function breaksOrder(ticks: Tick[]): boolean {
  const [across, ...onward] = ticks.slice(1).map(({ origin }, at) => {
    const before = ticks[at].origin;
    return origin && origin.source === before?.source ? origin.position - before.position : 0;
  });
  return onward.every((step) => step * across < 0);
}
