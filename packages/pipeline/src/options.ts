import { lengthOf, type Span, type WindowSpec } from '@driftline/core';
import { type Basket, type Plan, planOf, rateOptions, ROLLING_WINDOW, windowOf } from '@driftline/rates';
import {
  duration,
  instant,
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
import {
  askedBaskets,
  type BasketOptions,
  basketOptions,
  checkUnits,
  define,
  type Definition,
  isSameDefinition,
  type KnownSeries,
  refusal,
} from './basket/definition.ts';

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
  emitFrom: option(instant.optional(), {
    value: 'DATE',
    help: 'publish from this date or time on; earlier ticks only warm the windows',
  }),
  ...samplingOptions,
  ...rateOptions,
};

/** Options that only a single symbol has. */
const ownOptions = { tenor: duration.optional() };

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
  ...basketOptions,
};

/** The command's estimation options, by their camelCase names. */
export type PipelineOptions = OptionsIn<typeof pipelineOptions> & {
  /** Options for single symbols, over the rest. */
  symbols?: Record<string, OptionsIn<typeof symbolOptions & typeof ownOptions>>;
  /** Further symbols: the mean of a list of members, or the sum of members by their weights. */
  baskets?: BasketOptions;
};

export type SymbolSettings = Omit<OptionsOut<typeof symbolOptions>, 'window'> & {
  window: WindowSpec;
  basket?: Basket;
};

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
  live: boolean;
  maxSymbols: number;
  retireAfter?: Span;
  grace?: number;
  baskets: ReadonlyMap<string, Definition>;
  /** The baskets that a symbol is a member of. */
  basketsOf(symbol: string): readonly string[];
  /** What holds for a basket under a definition, which may be one that was stored. */
  forBasket(name: string, definition: Definition): SymbolConfig;
  /** The covariates that any symbol names, for a file reader to attach. */
  covariates?: string[];
  /** What holds for a symbol that has no options of its own. */
  common: SymbolConfig;
  forSymbol(symbol: string): SymbolConfig;
}

/**
 * Validates options, or throws a UsageError that names the bad one. A `live` pipeline publishes at every step.
 * `series` are the input's symbols, if a basket's members were looked for there.
 */
export function resolvePipeline(
  given: PipelineOptions | Record<string, unknown> = {},
  { live = false, series }: { live?: boolean; series?: KnownSeries } = {},
): PipelineConfig {
  const {
    symbols = {},
    maxSymbols,
    retireAfter,
    grace,
    basket,
    baskets: filed,
    ...common
  } = given as PipelineOptions;
  const limits = parseOptions(
    {
      maxSymbols: pipelineOptions.maxSymbols,
      retireAfter: pipelineOptions.retireAfter,
      grace: pipelineOptions.grace,
    },
    { maxSymbols, retireAfter, grace },
  );
  const own = new Map(Object.entries(symbols));
  const tenors = new Map<string, number>();
  const resolveOwn = (symbol: string, inherited: object = {}, basket?: Basket): SymbolConfig => {
    const { tenor: written, ...options } = own.get(symbol) ?? {};
    // A symbol's own window replaces the common half-life, and the other way round.
    const forgetting = (options.window ?? options.halfLife) ? { window: undefined, halfLife: undefined } : {};
    try {
      const { tenor } = parseOptions(ownOptions, { tenor: written });
      if (tenor) tenors.set(symbol, lengthOf(tenor) / lengthOf({ months: 12 }));
      return resolveSymbol({ ...common, ...inherited, ...forgetting, ...options }, live, basket);
    } catch (error) {
      throw new UsageError(`symbol ${quote(symbol)}: ${(error as Error).message}`);
    }
  };
  const fallback = resolveSymbol(common, live);
  const overrides = new Map([...own.keys()].map((symbol) => [symbol, resolveOwn(symbol)]));
  const forSymbol = (symbol: string): SymbolConfig => overrides.get(symbol) ?? fallback;

  const baskets = define(askedBaskets({ basket, baskets: filed }), {
    series,
    givenTenor: (symbol) => tenors.get(symbol),
  });
  if (baskets.size === 0 && !live && fallback.settings.only?.includes('basket'))
    throw new UsageError('--only basket needs --basket');
  const resolveBasket = (name: string, definition: Definition): SymbolConfig => {
    const { members, weights, tenors } = definition;
    return resolveOwn(name, { unit: forSymbol(members[0]).settings.unit }, { members, weights, tenors });
  };
  const memberships = new Map<string, string[]>();
  for (const [name, definition] of baskets) {
    const sampling = (['step', 'maxGap', 'keepPrints'] as const).find((option) => own.get(name)?.[option]);
    if (sampling) throw refusal(name, `${sampling} is an option of its members`);
    checkUnits(name, definition, (member) => forSymbol(member).settings.unit);
    overrides.set(name, resolveBasket(name, definition));
    for (const member of definition.members)
      memberships.set(member, [...(memberships.get(member) ?? []), name]);
  }
  const named = new Set(
    [fallback, ...overrides.values()].flatMap(({ settings }) => settings.covariate ?? []),
  );
  return {
    ...limits,
    live,
    baskets,
    basketsOf: (symbol) => memberships.get(symbol) ?? [],
    // The same object as `forSymbol`'s, so that a roll which is added to its events counts.
    forBasket: (name, definition) =>
      isSameDefinition(definition, baskets.get(name)) ? forSymbol(name) : resolveBasket(name, definition),
    covariates: named.size ? [...named] : undefined,
    common: fallback,
    forSymbol,
  };
}

function resolveSymbol(given: object, live: boolean, basket?: Basket): SymbolConfig {
  const parsed = parseOptions(symbolOptions, given);
  const { step, maxGap } = parsed;
  if (step && maxGap && lengthOf(maxGap) < lengthOf(step))
    throw new UsageError('--max-gap is shorter than --step');

  const every = parsed.every ?? (live ? 'step' : undefined);
  const window = windowOf(parsed) ?? (every ? { count: ROLLING_WINDOW } : 'all');
  const settings: SymbolSettings = { ...parsed, every, window, basket };
  const plan = planOf({ ...parsed, basket });
  const names = [...Object.keys(samplingOptions), 'window'] as (keyof SymbolSettings)[];
  const fixed = Object.fromEntries(names.map((name) => [name, settings[name] ?? null]));
  // An option that is not set plays no part, so declaring another changes no hash.
  const shaping = [
    Object.entries(fixed).filter(([, value]) => value),
    plan.fields,
    plan.shaping,
    ...(basket ? [basket] : []),
  ];
  return {
    settings,
    plan,
    fixed,
    hash: createHash('sha256').update(JSON.stringify(shaping)).digest('hex').slice(0, 12),
  };
}
