import { modelNames } from '@driftline/rates';
import {
  duration,
  instant,
  namedNumbers,
  names,
  numeric,
  option,
  type OptionsOut,
  tickSchema,
} from '@driftline/schema';
import * as z from 'zod';
import { defineCommand } from '../command.ts';
import { outputOptions } from '../output/estimate-writer.ts';
import { writeScenarios } from '../simulation/write-scenarios.ts';
import { writeTicks } from '../simulation/write-ticks.ts';

const options = {
  like: option(z.string().min(1).optional(), {
    value: 'FILE',
    help: "draw scenarios from each symbol's latest estimate in what replay printed; - is standard input",
  }),
  paths: option(numeric(z.int().positive()).optional(), {
    value: 'N',
    help: 'print this many scenarios for each symbol, in place of ticks (default: 1000 with --like)',
  }),
  model: option(z.enum(['forecast', 'curves', ...modelNames]).optional(), {
    value: 'NAME',
    help: `one of ${modelNames.join(', ')}; with --like also curves or forecast (default: vasicek, or forecast with --like)`,
  }),
  params: option(namedNumbers.optional(), {
    value: 'NAME=X,…',
    help: "the model's parameters, per year; the rest are the estimate's, or typical of a rate in percent",
    repeatable: true,
  }),
  shift: option(numeric().optional(), {
    value: 'X',
    help: 'with --like, the --shift that the model was fitted under, if the estimate does not say',
  }),
  start: option(numeric().optional(), {
    value: 'X',
    help: "the first rate (default: 5, or the estimate's latest)",
  }),
  steps: option(numeric(z.int().positive()).optional(), {
    value: 'N',
    help: "ticks per symbol (default: 2520), or a scenario's steps after its start (default: a year's, at most 365)",
  }),
  step: option(duration.optional(), {
    value: 'SPAN',
    help: "the time between ticks; daily ones fall on weekdays, faster ones run round the clock (default: 1d, or the estimate's)",
  }),
  from: option(instant.optional(), {
    value: 'DATE',
    help: "the first time (default: 2020-01-01, or the estimate's)",
  }),
  symbol: option(names.pipe(z.array(tickSchema.shape.symbol)).optional(), {
    value: 'NAME',
    help: 'a symbol, with a path of its own (default: SIM, or all in --like)',
    repeatable: true,
  }),
  seed: option(numeric(z.int32()).default(1), { value: 'N', help: 'the same seed gives the same output' }),
  format: option(outputOptions.format, { value: 'ndjson|csv', help: 'the output (default: ndjson)' }),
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
};

export type SimulateOptions = OptionsOut<typeof options>;

export const simulate = defineCommand({
  name: 'simulate',
  summary: 'print seeded ticks from a short-rate model, or scenarios from an estimate',
  options,
  examples: [
    'driftline simulate --model cir --params beta=1,sigma=0.4 | driftline replay - --unit percent',
    'driftline simulate --step 1s --steps 604800 --noise 0.005 > week.ndjson',
    'driftline replay DTB3.csv --unit percent | driftline simulate --like - --paths 1000 --format csv',
  ],
  run: ({ options }) => ((options.like ?? options.paths) ? writeScenarios(options) : writeTicks(options)),
});
