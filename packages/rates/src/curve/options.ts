import { numeric, option } from '@driftline/schema';
import * as z from 'zod';

export const curveOptions = {
  bandwidth: option(numeric(z.number().positive()).optional(), {
    value: 'H',
    help: "the kernel's bandwidth, in the rate's unit",
  }),
};
