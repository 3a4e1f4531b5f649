import { lengthOf, type Span, type WindowSpec } from '@driftline/core';
import { type Plan, planOf, rateOptions, ROLLING_WINDOW, windowOf } from '@driftline/rates';
import {
  duration,
  numeric,
  option,
  type OptionsIn,
  type OptionsOut,
  parsedBy,
  parseDuration,
  parseOptions,
  quote,
  toggle,
  UsageError,
} from '@driftline/schema';
import { createHash } from 'node:crypto';
import * as z from 'zod';

/** The options that turn ticks into observations. Stored rows cannot be made again under others. */
const samplingOptions = {
  step: option(duration.optional(), {
    value: 'SPAN',
    help: 'the time between observations (default: from the first 20 times)',
  }),
  stepsPerYear: option(numeric(z.number().min(0.01).max(1e11)).optional(), {
    value: 'N',
    help: 'steps in a year (default: from the calendar, or the open time of an intraday feed)',
  }),
  maxGap: option(duration.optional(), {
    value: 'SPAN',
    help: 'no move spans a longer silence (default: 30 intraday steps, 10 days if daily, else 3 steps; fixings that slow down still count)',
  }),
  keepPrints: option(toggle, {
    help: 'keep the zeros, shifted decimal points and spikes that are otherwise rejected as bad prints',
  }),
};

/** Options that a config file may also set per symbol. */
const symbolOptions = {
  every: option(
    parsedBy(
      (text) => (text === 'step' ? text : parseDuration(text)),
      'expected step, or a span such as 5m, 1d or 1mo',
    ).optional(),
    {
      value: '1d|1mo|5m|step',
      help: 'how often to publish, on UTC calendar boundaries (live default: step)',
    },
  ),
  ...samplingOptions,
  ...rateOptions,
};

/** The declarations of the pipeline's options, for `parseOptions`. */
export const pipelineOptions = {
  ...symbolOptions,
  maxSymbols: option(numeric(z.int().positive()).default(50_000), {
    value: 'N',
    help: 'ticks of any further symbol are rejected',
  }),
  retireAfter: option(duration.optional(), {
    value: 'SPAN',
    help: "forget a symbol that has had no tick for this long, by the other symbols' times (default: never)",
  }),
};

/** The command's estimation options, by their camelCase names. */
export type PipelineOptions = OptionsIn<typeof pipelineOptions> & {
  /** Options for single symbols, over the rest. */
  symbols?: Record<string, OptionsIn<typeof symbolOptions>>;
};

export type SymbolSettings = Omit<OptionsOut<typeof symbolOptions>, 'window'> & { window: WindowSpec };

export interface SymbolConfig {
  settings: SymbolSettings;
  plan: Plan;
  /** The window and the sampling options, with null for those not set. Stored state opens only under the same. */
  fixed: Record<string, unknown>;
  /** The estimate's `config`. */
  hash: string;
}

/** Validated options, from `resolvePipeline`. */
export interface PipelineConfig {
  maxSymbols: number;
  retireAfter?: Span;
  /** The covariates that any symbol names, for a file reader to attach. */
  covariates?: string[];
  /** What holds for a symbol that has no options of its own. */
  common: SymbolConfig;
  forSymbol(symbol: string): SymbolConfig;
}

/** Validates options, or throws a UsageError that names the bad one. A `live` pipeline publishes at every step. */
export function resolvePipeline(
  given: PipelineOptions | Record<string, unknown> = {},
  { live = false } = {},
): PipelineConfig {
  const { symbols = {}, maxSymbols, retireAfter, ...common } = given as PipelineOptions;
  const limits = parseOptions(
    { maxSymbols: pipelineOptions.maxSymbols, retireAfter: pipelineOptions.retireAfter },
    { maxSymbols, retireAfter },
  );
  const fallback = resolveSymbol(common, live);
  const overrides = new Map(
    Object.entries(symbols).map(([symbol, own]) => {
      // A symbol's own window replaces the common half-life, and the other way round.
      const forgetting = (own.window ?? own.halfLife) ? { window: undefined, halfLife: undefined } : {};
      try {
        return [symbol, resolveSymbol({ ...common, ...forgetting, ...own }, live)];
      } catch (error) {
        throw new UsageError(`symbol ${quote(symbol)}: ${(error as Error).message}`);
      }
    }),
  );
  const named = new Set(
    [fallback, ...overrides.values()].flatMap(({ settings }) => settings.covariate ?? []),
  );
  return {
    ...limits,
    covariates: named.size ? [...named] : undefined,
    common: fallback,
    forSymbol: (symbol) => overrides.get(symbol) ?? fallback,
  };
}

function resolveSymbol(given: object, live: boolean): SymbolConfig {
  const parsed = parseOptions(symbolOptions, given);
  const { step, maxGap } = parsed;
  if (step && maxGap && lengthOf(maxGap) < lengthOf(step))
    throw new UsageError('--max-gap is shorter than --step');

  const every = parsed.every ?? (live ? 'step' : undefined);
  const window = windowOf(parsed) ?? (every ? { count: ROLLING_WINDOW } : 'all');
  const settings: SymbolSettings = { ...parsed, every, window };
  const plan = planOf(parsed);
  const names = [...Object.keys(samplingOptions), 'window'] as (keyof SymbolSettings)[];
  const fixed = Object.fromEntries(names.map((name) => [name, settings[name] ?? null]));
  // An option that is not set plays no part, so declaring another changes no hash.
  const shaping = [Object.entries(fixed).filter(([, value]) => value), plan.fields, plan.shaping];
  return {
    settings,
    plan,
    fixed,
    hash: createHash('sha256').update(JSON.stringify(shaping)).digest('hex').slice(0, 12),
  };
}
