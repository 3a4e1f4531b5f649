import { listOf, namedNumbers, numeric, option } from '@driftline/schema';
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
  moments: option(z.enum(momentKinds).optional(), {
    value: momentKinds.join('|'),
    help: "fit by textbook GMM, on moments with reversion acting within a step, or on Euler's",
  }),
  gmm: option(z.enum(gmmMethods).optional(), {
    value: gmmMethods.join('|'),
    help: 'fit by textbook GMM, with a weight matrix that is iterated, two-step or continuously updated',
  }),
  fix: option(namedNumbers.optional(), {
    value: 'NAME=X,…',
    help: 'hold parameters, such as beta=0.03, in each model that has them',
    repeatable: true,
  }),
  shift: option(numeric(z.number().min(-1e15).max(1e15)).optional(), {
    value: 'X',
    help: 'fit the models that need positive rates to the rate plus this',
  }),
};
