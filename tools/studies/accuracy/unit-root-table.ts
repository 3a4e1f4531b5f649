// `npx tsx tools/studies/accuracy/unit-root-table.ts` simulates the quantiles of the AR(1) t statistic near a unit root, and
// writes packages/rates/src/sections/drift/unit-root-table.ts. It is seeded, and takes about half a minute.
import { writeFileSync } from 'node:fs';
import { normalCdf, seededRandom } from '@driftline/core';
import { normalPoints, offsetUnit } from '@driftline/rates/unit-root';

const REVERSIONS = [0, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128];
const OFFSETS = [0, 0.5, 1, 1.5, 2, 3, 4, 6, 10, 20];
const PATHS = 40_000;
const STEPS = 500;
/** An exponential window's effective count, and the history simulated for it: by then weights are below 1e-4. */
const [MEMORY, HISTORY] = [250, 1250];

const random = seededRandom(1);
const samples = (): Float64Array => new Float64Array(PATHS);
const fromStart = REVERSIONS.map(() => OFFSETS.map(samples));
const forgetting = REVERSIONS.map(samples);

/**
 * t at every offset for a path that starts at zero. Given their sum, the shocks are a bridge plus a constant, and
 * the level is linear in both: the bridge's response x, plus the constant times the response g to a unit push.
 */
function tFromStart(bridge: Float64Array, reversion: number): number[] {
  const keeps = 1 - reversion / STEPS;
  let [x, g, sumX, sumG, xx, xg, gg, xe, ge] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (let step = 0; step < STEPS; step++) {
    sumX += x;
    sumG += g;
    xx += x * x;
    xg += x * g;
    gg += g * g;
    xe += x * bridge[step];
    ge += g * bridge[step];
    x = keeps * x + bridge[step];
    g = keeps * g + 1;
  }
  return OFFSETS.map((offset) => {
    const push = (offset * offsetUnit(reversion)) / Math.sqrt(STEPS);
    const spread = xx + 2 * push * xg + push * push * gg - (sumX + push * sumG) ** 2 / STEPS;
    return (xe + push * ge) / Math.sqrt(spread);
  });
}

/** t for a long history under exponential weights, with Kish's count in its standard error. */
function tForgetting(shocks: Float64Array, reversion: number): number {
  const keeps = 1 - reversion / MEMORY;
  const decay = (MEMORY - 1) / (MEMORY + 1);
  let [x, weight, meanX, meanE, xx, xe] = [0, 0, 0, 0, 0, 0];
  for (let step = 0; step < HISTORY; step++) {
    weight = decay * weight + 1;
    const gap = x - meanX;
    meanX += gap / weight;
    meanE += (shocks[step] - meanE) / weight;
    xx = decay * xx + gap * (x - meanX);
    xe = decay * xe + gap * (shocks[step] - meanE);
    x = keeps * x + shocks[step];
  }
  return (xe / Math.sqrt(xx * weight)) * Math.sqrt(MEMORY);
}

for (let path = 0; path < PATHS; path++) {
  const shocks = new Float64Array(HISTORY).map(() => random.normal());
  const mean = shocks.subarray(0, STEPS).reduce((sum, shock) => sum + shock) / STEPS;
  const bridge = shocks.subarray(0, STEPS).map((shock) => shock - mean);
  REVERSIONS.forEach((reversion, row) => {
    tFromStart(bridge, reversion).forEach((t, column) => (fromStart[row][column][path] = t));
    forgetting[row][path] = tForgetting(shocks, reversion);
  });
}

for (const sample of [...fromStart.flat(), ...forgetting]) sample.sort();
const list = (values: number[]): string => `[${values.join(', ')}]`;
function quantile(sorted: Float64Array, which: number, row: number, column = 0): number {
  const probability = normalCdf(normalPoints(REVERSIONS[row], OFFSETS[column])[which]);
  return Math.round(100 * sorted[Math.floor(probability * PATHS)]);
}
const block = (which: number): string =>
  fromStart
    .map((cells, row) => `    ${list(cells.map((cell, column) => quantile(cell, which, row, column)))},\n`)
    .join('');

writeFileSync(
  new URL('../../../packages/rates/src/sections/drift/unit-root-table.ts', import.meta.url),
  `// Written by tools/studies/accuracy/unit-root-table.ts, from ${PATHS.toLocaleString('en')} paths a cell. Do not edit.

export const REVERSIONS: readonly number[] = ${list(REVERSIONS)};
export const OFFSETS: readonly number[] = ${list(OFFSETS)};

/** Hundredths of t under equal weights, by quantile (low, median, high), reversion and offset. */
export const FROM_START: readonly number[][][] = [
${[0, 1, 2].map((which) => `  [\n${block(which)}  ],\n`).join('')}];

/** Hundredths of t under exponential weights on a long history, by quantile and reversion. */
export const FORGETTING: readonly number[][] = [
${[0, 1, 2].map((which) => `  ${list(forgetting.map((cell, row) => quantile(cell, which, row)))},\n`).join('')}];
`,
);
