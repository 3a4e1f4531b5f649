import { seededRandom } from '@driftline/core';
import { describe, expect, it, vi } from 'vitest';
import * as rates from '@driftline/rates';
import { resolvePipeline } from './options.ts';
import { PipelineState } from './state/pipeline-state.ts';
import { runLive, runToEnd } from './test-run.ts';

vi.mock('@driftline/rates', { spy: true });

const DAY = 864e5;
const random = seededRandom(3);
let rate = 4;
/** Daily fixings from 2020 on, with a shock every 40 days. */
const ticks = Array.from({ length: 200 }, (_, day) => ({
  symbol: 'A',
  time: Date.UTC(2020, 0, 1) + day * DAY,
  rate: (rate += 0.01 * random.normal() + (day % 40 === 39 ? 0.3 : 0)),
}));
const options = { only: 'vol,forecast,alerts', keepPrints: true };
const emitFrom = '2020-06-20';

describe('emitFrom', () => {
  it.each(['step', '1mo'])(
    "gives a full run's estimates from then on, numbered from 1: every %s",
    (every) => {
      const all = runToEnd(ticks, { ...options, every }).estimates;
      const expected = all
        .filter(({ time }) => time >= emitFrom)
        .map((estimate, index) => ({ ...estimate, sequence: index + 1 }));
      expect(all.some(({ time, alerts }) => time < emitFrom && alerts.length > 0)).toBe(true);
      vi.mocked(rates.readFigures).mockClear();
      expect(runToEnd(ticks, { ...options, every, emitFrom }).estimates).toEqual(expected);
      expect(rates.readFigures).toHaveBeenCalledTimes(expected.length);
      expect(runLive(ticks, { ...options, every, emitFrom }, 37).estimates).toEqual(expected.slice(0, -1));
    },
  );

  it('gives nothing, not even a final estimate, for data that end before it', () => {
    expect(runToEnd(ticks, { ...options, emitFrom: '2030-01-01' }).estimates).toEqual([]);
  });
});

it('a warm-up computes one estimate, and then goes on as a full run does', () => {
  const live = { ...options, every: 'step' };
  const all = runLive(ticks, live).estimates;
  const state = new PipelineState(resolvePipeline(live));
  const take = (some) => state.estimate(state.observe({ ticks: some, rejects: [] })).estimates;
  vi.mocked(rates.readFigures).mockClear();
  const end = state.warmUp();
  const made = [...take(ticks.slice(0, 190)), ...end(), ...take(ticks.slice(190))];
  expect(made).toEqual(all.slice(-11));
  expect(rates.readFigures).toHaveBeenCalledTimes(11);
});
