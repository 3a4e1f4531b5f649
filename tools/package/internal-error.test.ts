// The guard that every test of the command relies on, tried on a section that is made to throw.
import { once } from 'node:events';
import { runCommand, startCommand } from '@driftline/testing/command';
import { expect, it } from 'vitest';

// It throws only while sections are read: anywhere else the command would rightly exit.
const sabotage = `
  const { log } = Math;
  Error.stackTraceLimit = 50;
  Math.log = (value) => {
    if (new Error().stack.includes('at readFigures')) throw new Error('made to fail');
    return log(value);
  };`;
const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(sabotage)}` };
const { stdout: input } = await runCommand(['simulate', '--steps', '300']);

it.each(['ndjson', 'csv', 'table'])('an internal-error note in %s fails the test', async (format) => {
  const args = ['replay', '-', '--format', format];
  expect((await runCommand(args, { input })).status).toBe(0);
  await expect(runCommand(args, { input, env })).rejects.toThrow('printed an internal-error note');
});

it('so does one from a command that is left running', async () => {
  const child = startCommand(['replay', '-'], env);
  child.stdin.end(input);
  await once(child.stdout, 'readable');
  expect(() => child.stdout.read()).toThrow('printed an internal-error note');
});
