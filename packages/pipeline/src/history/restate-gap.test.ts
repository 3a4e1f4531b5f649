import { HOUR } from '@driftline/core';
import { expect, test } from 'vitest';
import { resolvePipeline } from '../options.ts';
import { PipelineState } from '../state/pipeline-state.ts';

test('a restated quote is judged by the gaps as they were, whatever the pace has become', () => {
  const tick = (hour, level) => ({ symbol: 'A', time: hour * HOUR, rate: level + 0.01 * Math.sin(hour) });
  const hours = (from, count, apart) => Array.from({ length: count }, (_, at) => from + at * apart);
  // The level moves over a closure of ten hours, and then the feed slows until ten hours are no closure.
  const ticks = [
    ...hours(0, 200, 1).map((hour) => tick(hour, 5)),
    ...[...hours(209, 50, 1), ...hours(265, 30, 7)].map((hour) => tick(hour, 30)),
    tick(199, 50),
    tick(475, 30),
  ];
  const config = resolvePipeline({ step: '1h', only: ['level'] });
  const [whole, reader, worker] = [1, 2, 3].map(() => new PipelineState(config));
  const together = whole.estimate(whole.observe({ ticks, rejects: [] })).rejects;
  // As on a thread, which has a copy of the clock as it first was.
  const apart = ticks.flatMap(
    (each) => worker.estimate(structuredClone(reader.observe({ ticks: [each], rejects: [] }))).rejects,
  );
  expect(apart).toMatchObject([{ message: expect.stringContaining('beside') }]);
  expect(together).toEqual(apart);
});
