// False alerts and delays, on simulated daily moves through the pipeline.
import { DAY, type Random, seededRandom } from '@driftline/core';
import { PipelineState, resolvePipeline } from '@driftline/pipeline';
import type { Alert } from '@driftline/rates/record';

const TWO_YEARS = 504;
const [PATHS, LENGTH, DOUBLES_AT] = [400, 2520, 500];

const SHOCKS: Record<string, (random: Random) => number> = {
  Gaussian: ({ normal }) => normal(),
  'Student-t(5)': ({ normal }) =>
    normal() / (Math.hypot(...Array.from({ length: 5 }, normal)) / Math.sqrt(3)),
};

/** The alerts of a walk with these moves, each with the number of its step. */
function alertsOn(moves: number[]): (Alert & { step: number })[] {
  let rate = 10;
  const ticks = moves.map((move, step) => ({ symbol: 'X', time: step * DAY, rate: (rate += 0.05 * move) }));
  const state = new PipelineState(resolvePipeline({ only: 'alerts', window: 2 }));
  state.estimate(state.observe({ ticks, rejects: [] }));
  const [{ alerts = [] }] = state.estimateEnd().estimates;
  return alerts.map((alert) => ({ ...alert, step: Date.parse(alert.time) / DAY }));
}

export function alertRates(
  shock: (random: Random) => number,
  paths: number,
): { vol: number; extreme: number; delay: number } {
  const random = seededRandom(1);
  const draw = (length: number, scale: (step: number) => number): number[] =>
    Array.from({ length }, (_, step) => scale(step) * shock(random));
  const steady = Array.from({ length: paths }, () => alertsOn(draw(LENGTH, () => 1))).flat();
  const extreme = steady.filter(({ kind }) => kind === 'extreme-move').length;
  const delays = Array.from({ length: paths }, () => {
    const alerts = alertsOn(draw(DOUBLES_AT + 100, (step) => (step < DOUBLES_AT ? 1 : 2)));
    return (
      (alerts.find(({ kind, step }) => kind === 'vol-up' && step >= DOUBLES_AT)?.step ?? Infinity) -
      DOUBLES_AT +
      1
    );
  }).sort((a, b) => a - b);
  return {
    vol: ((steady.length - extreme) * TWO_YEARS) / (paths * LENGTH),
    extreme: (1000 * extreme) / (paths * LENGTH),
    delay: delays[paths >> 1],
  };
}

export function alertsStudy(): string[][] {
  return [
    [
      'moves',
      'false vol alerts in two years',
      'extreme moves in 1,000 steps',
      'median steps to see a doubling',
    ],
    ...Object.entries(SHOCKS).map(([name, shock]) => {
      const { vol, extreme, delay } = alertRates(shock, PATHS);
      return [name, vol.toFixed(2), extreme.toFixed(2), String(delay)];
    }),
  ];
}
