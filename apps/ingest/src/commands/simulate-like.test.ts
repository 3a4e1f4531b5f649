import { parseLines, runCommand } from '@driftline/testing/command';
import { expect, it } from 'vitest';

const { stdout: ticks } = await runCommand('simulate --steps 100 --symbol A --symbol =B'.split(' '));
const { stdout: rolling } = await runCommand('replay - --every 1mo --only forecast'.split(' '), {
  input: ticks,
});
const latest = parseLines(rolling).slice(-2);
const like = (input, args = '') =>
  runCommand(`simulate --like - --paths 2 --steps 3 ${args}`.trim().split(' '), { input });

it("starts from each symbol's latest estimate, whether it comes as NDJSON or as a document", async () => {
  const [lines, document] = await Promise.all([like(rolling), like(JSON.stringify(latest, null, 2))]);
  expect(document).toEqual(lines);
  const rows = parseLines(lines.stdout);
  expect(rows).toHaveLength(2 * 2 * 4);
  expect(rows.filter(({ step, path }) => step === 0 && path === 1)).toMatchObject(
    latest.map(({ symbol, time, level }) => ({ symbol, time, rate: level.last })),
  );
});

it('prints the other symbols when one is refused, and keeps a formula as text in CSV', async () => {
  const input = JSON.stringify([{ ...latest[0], forecast: null }, latest[1]]);
  const { status, stdout, stderr } = await like(input, '--format csv');
  expect([status, stderr]).toEqual([2, expect.stringContaining('"A" is refused: there is no forecast')]);
  expect(stdout).toMatch(/^symbol,path,step,time,rate\n"'=B",1,0,2020-/);
});

it.each([
  [ticks, '', 'line 1 is not an estimate: version'],
  [`${rolling}{"version"`, '', 'is not JSON'],
  [rolling, '--model cir', 'there is no cir fit'],
])('names what is wrong with bad input %#', async (input, args, message) => {
  expect(await like(input, args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it('refuses explosive parameters for ticks too', async () => {
  expect(await runCommand(['simulate', '--params', 'beta=-0.84'])).toMatchObject({ status: 2, stdout: '' });
});

it('refuses only the symbol whose values rule out the unit', async () => {
  const mixed = parseLines(ticks).map((tick) => ({
    ...tick,
    rate: tick.rate / (tick.symbol === 'A' ? 1 : 100),
  }));
  const input = mixed.map((tick) => JSON.stringify(tick)).join('\n');
  const { status, stdout, stderr } = await runCommand('replay - --unit decimal --every 1mo'.split(' '), {
    input,
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/"A" is refused.*--unit percent/)]);
  const seen = new Set(parseLines(stdout).map(({ symbol, unit, final }) => `${symbol} ${unit} ${final}`));
  expect([...seen].sort()).toEqual(['=B decimal false', '=B decimal true', 'A null false']);
});
