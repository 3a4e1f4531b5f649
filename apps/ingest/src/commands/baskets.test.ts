import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root, runCommand, scratchFolder } from '@driftline/testing/command';

const [header, ...rows] = readFileSync(join(root, 'data/us-treasury-curve.csv'), 'utf8').trim().split('\n');
const folder = scratchFolder();
function save(name, lines) {
  writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  return join(folder, name);
}
const some = rows.slice(0, 400);
const curve = save('curve.csv', [header, ...some]);
const recordsOf = ({ stdout }, symbol) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter((record) => record.symbol === symbol);

test("a spread's backtest is that of its sum, whatever the members' letter case", async () => {
  const spread = some.map((row) => row.split(',')).map((cells) => `${cells[0]},${cells[6] - cells[3]}`);
  const [actual, expected] = await Promise.all([
    runCommand(['backtest', curve, '--basket', 'S=us10y:1,us2y:-1']),
    runCommand(['backtest', save('sum.csv', ['date,S', ...spread])]),
  ]);
  expect(recordsOf(expected, 'S')).not.toEqual([]);
  expect(recordsOf(actual, 'S')).toEqual(recordsOf(expected, 'S'));
});

test('a bare name is the mean of all series, and starts with the first of them', async () => {
  const late = some.map((row, at) => (at < 100 ? row.replace(/,[^,]*/, ',') : row));
  const outcome = await runCommand(['replay', save('late.csv', [header, ...late]), '--basket', 'UST']);
  const [{ level, window }] = recordsOf(outcome, 'UST');
  const last = some.at(-1).split(',').slice(1).map(Number);
  expect(level.last).toBeCloseTo(last.reduce((sum, rate) => sum + rate) / last.length, 12);
  expect(window.observations).toBe(400);
});

test('a config file gives baskets to a feed, and a book is not held to the size of a rate', async () => {
  const config = save('desk.json', [
    JSON.stringify({ unit: 'percent', baskets: { BOOK: { US2Y: -1e4, US10Y: 3e4 } } }),
  ]);
  const input = `${[header, ...some.slice(0, 60)].join('\n')}\n`;
  const outcome = await runCommand(['ingest', '--feed', '-', '--config', config, '--only', 'vol'], { input });
  const cells = some[59].split(',');
  expect(recordsOf(outcome, 'BOOK').at(-1)).toMatchObject({
    unit: 'percent',
    level: { last: -1e4 * cells[3] + 3e4 * cells[6] },
  });
});

test("a roll that a member's contract column shows is no move of the basket", async () => {
  const prices = some.map((row, at) => {
    const [date, , , rate] = row.split(',');
    const contract = Math.floor(at / 60);
    return `${date},ED,C${contract},${(100 - rate - contract).toFixed(2)}`;
  });
  const file = save('futures.csv', ['date,symbol,contract,price', ...prices]);
  const outcome = await runCommand(['replay', file, '--futures', '--basket', 'S=ED:2', '--only', 'vol']);
  const [[member], [basket]] = ['ED', 'S'].map((symbol) => recordsOf(outcome, symbol));
  expect(basket.vol.value).toBeCloseTo(2 * member.vol.value, 9);
});

test.each([
  ['S=US10Y:1,US3Y:-1', 'basket "S": there is no series "US3Y"; the series are "US3M", "US1Y"'],
  ['US5Y=US2Y,US10Y', 'basket "US5Y": a series already has that name'],
])('--basket %s is refused before any output', async (basket, message) => {
  const { status, stdout, stderr } = await runCommand([
    'replay',
    curve,
    '--every',
    'step',
    '--basket',
    basket,
  ]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
});
