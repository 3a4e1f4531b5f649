import { sampleEstimate } from '@driftline/samples';
import { expect, test } from 'vitest';
import { lineFormatter } from './line-format.ts';

test("a CSV that another thread takes up has no second header, and the first estimate's columns", () => {
  const first = { ...sampleEstimate('A', 0), only: ['level', 'vol'] };
  const later = sampleEstimate('B', 1);
  const format = { name: 'csv', hasOnlyDates: true } as const;
  const [, line] = [first, later].map(lineFormatter(format));
  expect(lineFormatter({ ...format, first })(later)).toBe(line);
  expect(line).toContain('""drift""');
});
