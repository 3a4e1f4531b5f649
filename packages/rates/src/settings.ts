import { listOf, option, type OptionsOut, unitSchema } from '@driftline/schema';
import * as z from 'zod';
import { curveOptions } from './curve/options.ts';
import { latentOptions } from './latent/options.ts';
import { modelOptions } from './models/options.ts';
import { pricingOptions } from './pricing/options.ts';
import { textbookOptions } from './textbook/options.ts';

const extras = ['durations', 'covariates', 'yields', 'implied-smile'] as const;

/** The options that shape an estimate's sections. */
export const rateOptions = {
  unit: option(unitSchema.optional(), {
    value: 'percent|decimal|bp',
    help: 'the unit of the rates: labels the estimate and is needed for pricing',
  }),
  with: option(
    listOf(z.enum([...extras, 'all']))
      .transform((given) => extras.filter((name) => given.includes(name) || given.includes('all')))
      .default([]),
    { value: 'LIST', help: `further sections: ${extras.join(', ')}, or all`, repeatable: true },
  ),
  ...curveOptions,
  ...textbookOptions,
  ...modelOptions,
  ...latentOptions,
  ...pricingOptions,
};

export type RateSettings = OptionsOut<typeof rateOptions>;
