import { parseLines, runCommand } from '@driftline/testing/command';
import { expect, it } from 'vitest';

const simulate = async (args) => parseLines((await runCommand(['simulate', ...args.split(' ')])).stdout);

it('repeats itself for a seed, and gives each symbol its own path on weekdays', async () => {
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => simulate(`--steps 5 --symbol A --symbol B --seed ${seed}`)),
  );
  expect(again).toEqual(first);
  expect(new Set([...first.slice(2), ...other.slice(2)].map(({ rate }) => rate)).size).toBe(16);
  expect(first.filter(({ symbol }) => symbol === 'A').map(({ time }) => time.slice(8, 10))).toEqual([
    '01',
    '02',
    '03',
    '06',
    '07',
  ]);
});

it('adds noise and gaps to the same path', async () => {
  const [clean, flawed] = await Promise.all(
    ['', ' --noise 0.25 --gaps 0.5'].map((flaws) => simulate(`--steps 400${flaws}`)),
  );
  const truth = new Map(clean.map(({ time, rate }) => [time, rate]));
  expect(Math.abs(flawed.length - 200)).toBeLessThan(40); // four binomial standard deviations
  expect(
    flawed.filter(({ time, rate }) => rate % 0.25 !== 0 || Math.abs(rate - truth.get(time)) > 0.25),
  ).toEqual([]);
});

it('jumps as often as asked', async () => {
  const rates = (await simulate('--params beta=0,sigma=0 --jumps 10 --steps 2520')).map(({ rate }) => rate);
  expect(Math.abs(new Set(rates).size - 100)).toBeLessThan(40); // four Poisson standard deviations
});

it.each(['1m', '1d', '1w', '1mo'])('makes a feed at a step of %s whose vol replay recovers', async (step) => {
  const { stdout: input } = await runCommand([
    'simulate',
    '--step',
    step,
    '--steps',
    '5000',
    '--params',
    'beta=0.1,sigma=2',
  ]);
  const [{ vol }] = parseLines((await runCommand(['replay', '-'], { input })).stdout);
  expect(Math.abs(vol.value / 2 - 1)).toBeLessThan(4 / Math.sqrt(2 * 5000));
});

it('names an unknown parameter', async () => {
  expect(await runCommand(['simulate', '--params', 'kappa=1'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"kappa"'),
  });
});
