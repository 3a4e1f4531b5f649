import { createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { addTickRecord, parseIsoTime, quote, type TickBatch, UsageError } from '@driftline/schema';
import type { ReadHooks, ReadSettings } from './options.ts';

/** The ticks of CSV or NDJSON files, in batches; `-` is standard input. */
export async function* readTicks(
  paths: string[],
  options: ReadSettings = {},
  hooks: ReadHooks = {},
): AsyncGenerator<TickBatch> {
  for (const source of paths) {
    if (source !== '-' && !existsSync(source)) throw new UsageError(`${quote(source)}: no such file`);
    let batch: TickBatch = { ticks: [], rejects: [] };
    let header: string[] | undefined;
    let position = 0;
    const selected = ({ ticks, rejects }: TickBatch): TickBatch => ({
      rejects,
      ticks: ticks.filter(
        ({ symbol, time }) =>
          time >= (options.from?.first ?? -Infinity) &&
          time <= (options.to?.last ?? Infinity) &&
          !(options.weekdays && new Date(time).getUTCDay() % 6 === 0) &&
          (options.symbol ?? options.column ?? [symbol]).includes(symbol),
      ),
    });
    const input = source === '-' ? process.stdin : createReadStream(source);
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      const origin = { source, position: ++position };
      if (!line) continue;
      if (/^[[{]/.test(line)) addTickRecord(batch, line, origin);
      else if (!header) hooks.onSeries?.((header = line.split(',')).slice(1));
      else {
        const cells = line.split(',');
        const time = parseIsoTime(cells[0]);
        header.slice(1).forEach((symbol, index) => {
          const rate = parseFloat(cells[index + 1]);
          if (Number.isFinite(rate + time)) batch.ticks.push({ symbol, time, rate, origin });
          else batch.rejects.push({ reason: 'missing', message: 'no rate', origin, input: line });
        });
      }
      if (source === '-' || batch.ticks.length >= 4096) {
        yield selected(batch);
        batch = { ticks: [], rejects: [] };
      }
    }
    yield selected(batch);
    hooks.onUnderstood?.(`${source}: ${position} lines`);
  }
}
