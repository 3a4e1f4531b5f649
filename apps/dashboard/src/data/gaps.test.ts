import { expect, it } from 'vitest';
import { withGaps } from './gaps.ts';

/** The positions in `intervals`, given in days, that count as gaps. */
function gapsIn(intervals) {
  let time = 0;
  const stops = withGaps([0, ...intervals].map((days, at) => ({ time: (time += days * 864e5), at })));
  return stops.filter((stop, place) => !stop.gap && stops[place + 1]?.gap).map(({ at }) => at);
}
const times = (count, days) => Array(count).fill(days);

it.each([
  ['holidays', [1, 1, 1, 1, 3, 1, 1, 1, 5, 1, 1], []],
  ['a change from months to days', [...times(8, 30), ...times(8, 1)], []],
  ['two points', [400], []],
  ['a fortnight among days', [...times(6, 1), 14, ...times(6, 1)], [6]],
  ['four years among years', [365, 365, 1461, 365], [2]],
  ['nights among hours', [...times(8, 1 / 24), 16 / 24, ...times(8, 1 / 24), 16 / 24], [8, 17]],
])('tells the gaps in %s', (_, intervals, gaps) => expect(gapsIn(intervals)).toEqual(gaps));
