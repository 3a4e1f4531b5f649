import { csvLines } from '@driftline/files';
import { stable } from '@driftline/rates';
import { formatTick, formatTime } from '@driftline/schema';
import type { SimulateOptions } from '../commands/simulate.ts';
import { SimulatedSymbol, timesOf } from './feed.ts';
import { checkTime, plainModel, seedOf } from './plain-model.ts';
import { writeChunks } from './write-chunks.ts';

function* tickLines(options: SimulateOptions): Generator<string> {
  const { steps = 2520, format } = options;
  const { symbols, schedule, path } = plainModel(options);
  const feeds = symbols.map(
    (symbol, index) => new SimulatedSymbol(symbol, { ...path, seed: seedOf(options, index) }, options),
  );
  const jumpVol = options.jumpSize * Math.sqrt(options.jumps);
  for (const { truth } of feeds) stable(truth, { ...path, steps, jumpVol });
  if (format === 'csv') yield 'symbol,time,rate\n';
  const times = timesOf(schedule);
  for (let index = 0; index < steps; index++) {
    const time = checkTime(times.next().value);
    for (const feed of feeds) {
      const tick = feed.tick(time);
      if (!tick) continue;
      yield format === 'csv'
        ? csvLines([[tick.symbol, formatTime(time), tick.rate]])
        : `${formatTick(tick)}\n`;
    }
  }
}

/** Prints a feed: one path for each symbol, in order of time. */
export function writeTicks(options: SimulateOptions): Promise<void> {
  return writeChunks(tickLines(options));
}
