import { expect, it } from 'vitest';
import { OutcomeTrace } from './outcome-trace.ts';

it('stays within its bound, evenly spread, and keeps exceptions that lie apart', () => {
  const trace = new OutcomeTrace();
  const exceptions = { 7: -3, 5000: 2.1, 9999: -1.1 };
  for (let end = 0; end < 10_000; end++) {
    trace.add({ end, change: exceptions[end] ?? Math.sin(end), quantiles: { forecast: [-1, 0, 2] } });
    trace.thin(100);
  }
  expect(trace.stride).toBe(128);
  expect(trace.marks.map(([time]) => Math.floor(time / 128))).toEqual([...Array(79).keys()]);
  expect(trace.marks.filter(([time]) => time in exceptions)).toHaveLength(3);
});
