import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { digits, interval, NONE, shortTime, showIn } from './numbers.ts';

const SYMBOL_WIDTH = 16;
const WIDTHS = [12, SYMBOL_WIDTH + 2, 9, 24, 10, 24, 9, 9];

/** Publishers' long names differ at either end, so the middle goes. */
function shortened(name: string): string {
  return name.length > SYMBOL_WIDTH ? `${name.slice(0, 7)}…${name.slice(8 - SYMBOL_WIDTH)}` : name;
}

function row(cells: string[]): string {
  return cells.map((cell, index) => `${cell}  `.padEnd(WIDTHS[index] ?? 0)).join('');
}

/** The heading over lines that look like this estimate's. */
export function heading({ time, unit }: Estimate): string {
  const vol = `vol${showIn(unit).moveUnit}`;
  return row([
    'time'.padEnd(shortTime(time).length),
    'symbol',
    'level',
    `${vol} [95%]`,
    'vol now',
    'β [95%]',
    'α',
    'smile',
  ]);
}

/** One estimate of a rolling run. */
export function line({ time, symbol, unit, level, vol, current, drift, smile, notes }: Estimate): string {
  const { level: rate, move } = showIn(unit);
  return row([
    shortTime(time),
    shortened(printable(symbol)),
    rate(level.last),
    interval(vol, move) + (notes.some(({ code }) => code === 'year-assumed') ? ' (year assumed)' : ''),
    move(current.vol?.value),
    interval(drift.beta, (value) => digits(value, 2)),
    rate(drift.alpha?.value),
    smile?.shape ?? NONE,
  ]);
}
