import { CELLS, pageAt } from './cells.ts';
import { ratioOf } from './spacing.ts';

/** The pages in which rows fell at some rung of the spacing ladder, in order. How many there are decides the spacing. */
export interface PageList {
  rung: number;
  pages: number[];
}

/** The pages of both lists, at the coarser of their rungs. */
export function union(first: PageList, second: PageList): PageList {
  const rung = Math.max(first.rung, second.rung);
  const [ours, theirs] = [pagesAt(first, rung), pagesAt(second, rung)];
  const pages: number[] = [];
  for (let i = 0, j = 0, last = NaN; i < ours.length || j < theirs.length;) {
    const page = j === theirs.length || (i < ours.length && ours[i] < theirs[j]) ? ours[i++] : theirs[j++];
    if (page !== last) pages.push(page);
    last = page;
  }
  return { rung, pages };
}

/** The list at the finest rung at which it keeps to a budget of pages. */
export function within(list: PageList, budget: number): PageList {
  let { rung, pages } = list;
  while (pages.length > budget) pages = pagesAt(list, ++rung, budget + 1);
  return { rung, pages };
}

function pagesAt({ rung, pages }: PageList, coarser: number, most = Infinity): number[] {
  if (coarser === rung) return pages;
  const ratio = ratioOf(coarser, rung);
  const result: number[] = [];
  for (let index = 0, last = NaN; index < pages.length && result.length < most; index++) {
    const page = pageAt((pages[index] * CELLS) / ratio);
    if (page !== last) result.push(page);
    last = page;
  }
  return result;
}
