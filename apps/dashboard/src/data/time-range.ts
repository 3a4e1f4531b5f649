// Zooming and panning along time, in epoch milliseconds.
import { DAY } from './address.ts';

export interface Span {
  from: number;
  to: number;
}

/** From this length on a range takes whole days, which read well in the address. */
const IN_DAYS = 10 * DAY;

/** `span`, `factor` times as long, with the time `about` in the same place. */
export function zoomed({ from, to }: Span, factor: number, about = (from + to) / 2): Span {
  return { from: about - factor * (about - from), to: about + factor * (to - about) };
}

/** `span`, later by a `share` of its length. */
export function panned({ from, to }: Span, share: number): Span {
  return { from: from + share * (to - from), to: to + share * (to - from) };
}

/** `span` moved into `whole`. An end that reaches the whole's is left open, so that it follows a live history. */
export function within({ from, to }: Span, whole: Span): Partial<Span> {
  const shift = Math.max(0, whole.from - from) - Math.max(0, to - whole.to);
  const unit = to - from < IN_DAYS ? 1 : DAY;
  const start = Math.floor((from + shift) / unit) * unit;
  const end = Math.floor((to + shift) / unit) * unit + unit - 1;
  const isAll = to - from >= whole.to - whole.from;
  return {
    from: isAll || start <= whole.from ? undefined : start,
    to: isAll || end >= whole.to ? undefined : end,
  };
}

/** The part of `whole` that a range shows: all of it, if the two do not meet. */
export function visiblePart(range: Partial<Span>, whole: Span): Span {
  const [from, to] = [
    Math.max(range.from ?? -Infinity, whole.from),
    Math.min(range.to ?? Infinity, whole.to),
  ];
  return from < to ? { from, to } : whole;
}
