import { kernelNames, smootherNames } from '@driftline/kernel';
import { listOf, numeric, option, parsedBy } from '@driftline/schema';
import * as z from 'zod';

/** A bandwidth in the rate's unit, or a rule that finds one. */
export type BandwidthChoice =
  number | { rule: 'likelihood' | 'silverman' } | { rule: 'paper'; constant: number };

const MOST_POINTS = 1000;
const inRange = (size: number): boolean => size >= 1e-30 && size <= 1e30;

function parseBandwidth(text: string): BandwidthChoice | undefined {
  if (text === 'likelihood' || text === 'silverman') return { rule: text };
  const paper = /^paper(?::(.+))?$/.exec(text);
  const size = Number(paper ? (paper[1] ?? 1) : text);
  if (!inRange(size)) return undefined;
  return paper ? { rule: 'paper', constant: size } : size;
}

const level = numeric(z.number().min(-1e15).max(1e15));

export const options = {
  kernel: option(z.enum(kernelNames).default('gaussian'), {
    value: kernelNames.join('|'),
    help: 'the kernel of the curves',
  }),
  bandwidth: option(
    parsedBy(
      parseBandwidth,
      'expected a positive number, likelihood, silverman, paper or paper:C',
    ).optional(),
    {
      value: 'H|RULE',
      help: "the kernel's bandwidth in the rate's unit, or a rule: likelihood, silverman, paper or paper:C",
    },
  ),
  grid: option(
    listOf(level)
      .refine(({ length }) => length > 0 && length <= MOST_POINTS, `expected 1 to ${MOST_POINTS} levels`)
      .transform((levels) => [...new Set(levels)].sort((a, b) => a - b))
      .optional(),
    { value: 'LIST', help: 'the levels at which to give the curves, such as 4,6,8' },
  ),
  smoother: option(z.enum(smootherNames).optional(), {
    value: smootherNames.join('|'),
    help: 'a textbook smoother, with no safeguards, in place of the default curves',
  }),
  lowerEdge: option(level.optional(), {
    value: 'X',
    help: 'a level that the rate cannot fall below: the density uses a boundary kernel near it',
  }),
  upperEdge: option(level.optional(), { value: 'X', help: 'likewise, a level that it cannot rise above' }),
};
