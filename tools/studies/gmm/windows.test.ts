import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fitGmm } from '@driftline/gmm';
import { simulate } from '@driftline/rates';
import { expect, it } from 'vitest';
import { parseLines, runCommand, scratchFolder } from '@driftline/testing/command';

// Every calendar day, with one wild level that the sliding windows hold for a while and then lose.
const rates = simulate({
  model: 'courtadon',
  params: { beta: 2 },
  length: 6000,
  stepsPerYear: 365,
  substeps: 1,
});
const wild = rates.with(100, 5e7);
const FIRST = Date.UTC(2000, 0, 1);
const dayOf = (time) => (Date.parse(time) - FIRST) / 864e5;

const eulerCir = ([x, d], [alpha, beta, sigma]) => {
  const e = d - (beta * (alpha - x)) / 365;
  const v = e * e - (sigma * sigma * x) / 365;
  return [e, e * x, v, v * x];
};

it.each([
  ['--window', 'all', rates],
  ['--window', '3000', wild],
  ['--window', '3y', wild],
  ['--half-life', '500d', rates],
])('with %s %s the command equals a batch fit on single rows', async (flag, size, series) => {
  const file = join(scratchFolder(), 'rates.csv');
  const lines = Array.from(
    series,
    (rate, day) => `${new Date(FIRST + day * 864e5).toISOString().slice(0, 10)},${rate}`,
  );
  writeFileSync(file, ['date,rate', ...lines].join('\n'));
  const { stdout } = await runCommand([
    'replay',
    file,
    flag,
    size,
    '--every',
    '2y',
    '--moments',
    'euler',
    '--keep-prints',
  ]);
  const estimates = parseLines(stdout).filter(({ level }) => level.max < 100);
  expect(estimates.length).toBeGreaterThan(3);

  for (const { window, models } of estimates) {
    const levels = series.subarray(dayOf(window.from), dayOf(window.to) + 1);
    const rows = Array.from(levels.subarray(1), (rate, day) => [levels[day], rate - levels[day]]);
    const weights =
      flag === '--half-life' ? rows.map((_, day) => 2 ** ((day - rows.length) / 500)) : undefined;
    const batch = fitGmm(rows, { moments: eulerCir, start: [5, 2, 0.45], weights, warm: true });
    Object.values(models.cir.params).forEach(({ value, se }, index) => {
      expect(Math.abs(value - batch.params[index])).toBeLessThan(0.02 * batch.se[index]);
      expect(Math.abs(se / batch.se[index] - 1)).toBeLessThan(0.01);
    });
    expect(Math.abs(models.cir.j / batch.j - 1)).toBeLessThan(0.01);
  }
});
