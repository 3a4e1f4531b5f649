import { listOf, numeric, option } from '@driftline/schema';
import * as z from 'zod';
import { modelNames } from '../../models/catalogue.ts';
import { gmmMethods, momentKinds } from '../../models/model-fit.ts';

export const options = {
  models: option(
    listOf(z.enum([...modelNames, 'all', 'none'], `expected ${modelNames.join(', ')}, all or none`))
      .transform((given) => modelNames.filter((name) => given.includes(name) || given.includes('all')))
      .default(['vasicek', 'cir', 'ckls']),
    {
      value: 'LIST',
      help: `short-rate models to fit: ${modelNames.join(', ')}, all or none`,
      repeatable: true,
    },
  ),
  moments: option(z.enum(momentKinds).default('exact'), {
    value: momentKinds.join('|'),
    help: "the models' moments: with reversion acting within a step, or Euler's textbook ones",
  }),
  gmm: option(z.enum(gmmMethods).default('iterated'), {
    value: gmmMethods.join('|'),
    help: "how the models' weight matrix is found: iterated, two-step or continuously updated",
  }),
  shift: option(numeric(z.number().min(-1e15).max(1e15)).optional(), {
    value: 'X',
    help: 'fit the models that need positive rates to the rate plus this',
  }),
};
