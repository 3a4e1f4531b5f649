import type { WindowMarks } from '@driftline/core';
import { observerFromFormat1, clockFromFormat1 } from './migrate-observer.ts';
import type { Head } from './format.ts';

/** A symbol's JSON parts, parsed. */
export interface Parsed {
  head: Head;
  options: Record<string, unknown>;
  sealed: Record<string, unknown>;
  filters: Record<string, unknown>;
}

/**
 * Format 1 had no filters, and stored its sums without versions. Their names left out the options that shaped them,
 * which could not change, and the textbook lattices shared the plain one. Its rows are the same as today's.
 */
export function fromFormat1({ head, options, sealed }: Parsed): Parsed {
  const { floor, momentLag, stantonOrder } = options as Record<string, number>;
  const all = {
    ...sealed,
    'moves-over-1': sealed.moves,
    'lag-products-0': sealed['lag-products-1'] && sealed.moves,
  };
  const shapedBy: Partial<Record<string, number>> = {
    floor,
    'moves-over': stantonOrder,
    'lag-products': momentLag,
  };
  const keyOf = (name: string): string => {
    const option = shapedBy[name.replace(/-\d$/, '')];
    return `${name}${option == null ? '' : `:${option}`}@1`;
  };
  const series = head.series && {
    ...head.series,
    state: { ...head.series.state, clock: clockFromFormat1(head.series.state.clock, options) },
    window: { marks: (head.series as unknown as { marks: WindowMarks }).marks, starts: {} },
  };
  return {
    head: { ...head, observer: observerFromFormat1(head.observer, options), series },
    options,
    filters: {},
    sealed: Object.fromEntries(Object.entries(all).map(([name, sums]) => [keyOf(name), sums])),
  };
}
