import { DAY } from '@driftline/core';
import { modelNames } from '@driftline/rates';
import {
  duration,
  formatTick,
  instant,
  listOf,
  names,
  numeric,
  option,
  parsedBy,
  tickSchema,
  UsageError,
} from '@driftline/schema';
import * as z from 'zod';
import { defineCommand } from '../command.ts';
import { writeText } from '../output/standard-output.ts';
import { SimulatedSymbol, stepsPerYearOf, timesOf } from '../simulation/feed.ts';

const CHUNK_CHARACTERS = 65_536;

function parseParam(text: string): [name: string, value: number] | undefined {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  return Number.isFinite(Number(value)) ? [name, Number(value)] : undefined;
}

export const simulate = defineCommand({
  name: 'simulate',
  summary: 'print seeded ticks from a short-rate model, as NDJSON',
  options: {
    model: option(z.enum(modelNames).default('vasicek'), {
      value: 'NAME',
      help: `one of ${modelNames.join(', ')}`,
    }),
    params: option(listOf(parsedBy(parseParam, 'expected NAME=NUMBER')).default([]), {
      value: 'NAME=X,…',
      help: "the model's parameters, per year; the rest are typical of a rate in percent",
      repeatable: true,
    }),
    start: option(numeric().default(5), { value: 'X', help: 'the first rate' }),
    steps: option(numeric(z.int().positive()).default(2520), { value: 'N', help: 'ticks per symbol' }),
    step: option(duration.default({ milliseconds: DAY }), {
      value: 'SPAN',
      help: 'the time between ticks; daily ones fall on weekdays, faster ones run round the clock (default: 1d)',
    }),
    from: option(instant.prefault('2020-01-01'), {
      value: 'DATE',
      help: 'the first time (default: 2020-01-01)',
    }),
    symbol: option(names.pipe(z.array(tickSchema.shape.symbol)).default(['SIM']), {
      value: 'NAME',
      help: 'a symbol, with a path of its own',
      repeatable: true,
    }),
    seed: option(numeric(z.int32()).default(1), { value: 'N', help: 'the same seed gives the same ticks' }),
    tails: option(numeric(z.number().gt(2)).optional(), {
      value: 'DF',
      help: 'Student-t shocks with these degrees of freedom',
    }),
    noise: option(numeric(z.number().min(1e-12)).optional(), {
      value: 'TICK',
      help: 'quotes bounce between the points of a grid this wide, either side of the rate',
    }),
    jumps: option(numeric(z.number().nonnegative()).default(0), { value: 'N', help: 'jumps a year' }),
    jumpSize: option(numeric(z.number().positive()).default(0.25), {
      value: 'X',
      help: "a jump's standard deviation",
    }),
    gaps: option(numeric(z.number().min(0).lt(1)).default(0), {
      value: 'SHARE',
      help: 'the share of ticks that go missing',
    }),
  },
  examples: [
    'driftline simulate --model cir --params beta=1,sigma=0.4 | driftline replay - --unit percent',
    'driftline simulate --step 1s --steps 604800 --noise 0.005 > week.ndjson',
  ],

  async run({ options }) {
    const { model, start, step, tails } = options;
    const path = {
      model,
      start,
      params: Object.fromEntries(options.params),
      degreesOfFreedom: tails,
      stepsPerYear: stepsPerYearOf(step),
    };
    // Far enough apart that one run's second symbol is not the next seed's first.
    const symbols = options.symbol.map(
      (symbol, index) =>
        new SimulatedSymbol(symbol, { ...path, seed: options.seed + index * 1_000_003 }, options),
    );
    const times = timesOf({ from: options.from.first, step });
    let chunk = '';
    for (let index = 0; index < options.steps; index++) {
      const time = times.next().value;
      if (!(time < Date.UTC(10_000, 0)))
        throw new UsageError(`--steps ${options.steps} runs past the year 9999`);
      for (const symbol of symbols) {
        const tick = symbol.tick(time);
        if (tick) chunk += `${formatTick(tick)}\n`;
      }
      if (chunk.length < CHUNK_CHARACTERS) continue;
      await writeText(chunk);
      chunk = '';
    }
    await writeText(chunk);
  },
});
