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

/** The rows that a window in format 1 holds at least. */
const ROWS_HELD = 2048;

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
  // Its blocks of time lack two sums, which the rows give exactly if none has been let go.
  const isRefolded = (name: string): boolean =>
    name.startsWith('moveBlocks') && (series?.window.marks.end ?? 0) <= ROWS_HELD;
  return {
    head: { ...head, observer: observerFromFormat1(head.observer, options), series },
    options,
    filters: {},
    sealed: Object.fromEntries(
      Object.entries(all)
        .filter(([name]) => !isRefolded(name))
        .map(([name, sums]) => [keyOf(name), sums]),
    ),
  };
}
