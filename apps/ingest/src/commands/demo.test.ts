import { estimateSchema } from '@driftline/rates/record';
import { startCommand } from '@driftline/testing/command';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';

async function firstLines(stream, count) {
  const lines = [];
  for await (const line of createInterface({ input: stream })) if (lines.push(line) === count) break;
  return lines;
}

it('rolls on, with data on standard output and the truth beside it on standard error', async () => {
  const demo = startCommand(['demo', '--port', '0']);
  onTestFinished(() => demo.kill());
  const [data, view] = await Promise.all([firstLines(demo.stdout, 6), firstLines(demo.stderr, 11)]);
  const estimates = data.map((line) => estimateSchema.parse(JSON.parse(line)));
  expect(estimates[4]).toMatchObject({ symbol: 'FLAT', sequence: estimates[1].sequence + 1 });
  expect(Math.abs(estimates[1].vol.value - 1)).toBeLessThan(4 / Math.sqrt(2 * 1440));
  expect(view.join('\n')).toMatch(/Dashboard: http:\/\/127\.0\.0\.1:\d+[^]*true vol[^]*FLAT.*│ 100 /);
});
