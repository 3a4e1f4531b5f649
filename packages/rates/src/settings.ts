import { lengthOf, type WindowSpec } from '@driftline/core';
import {
  duration,
  listOf,
  option,
  type OptionsOut,
  parsedBy,
  parseDuration,
  unitSchema,
  UsageError,
} from '@driftline/schema';
import * as z from 'zod';
import { sectionFields } from './record/estimate.ts';
import type { Intersection } from './record/intersection.ts';
import type { Basket, Section } from './section.ts';
import * as listed from './sections/index.ts';
import { eventsOption } from './events.ts';

type Listed = (typeof listed)[keyof typeof listed];
type OptionsOf<Each> = Each extends { options?: infer Options }
  ? string extends keyof Options
    ? never
    : Options
  : never;

/** Every section of the estimate, in the record's order. */
export const sections: Section[] = (Object.values(listed) as Section[]).sort(
  (a, b) => (a.declaration?.order ?? 0) - (b.declaration?.order ?? 0),
);

/** Observations in the window of a run that publishes as it goes, unless `--window` says otherwise. */
export const ROLLING_WINDOW = 1440;

function parseWindow(text: string): WindowSpec | undefined {
  if (text === 'all') return text;
  if (/^\d{1,9}$/.test(text)) return Number(text) >= 2 ? { count: Number(text) } : undefined;
  const span = parseDuration(text);
  return span && { span };
}

/** Some of `known`, in its order. */
function choiceOf(
  known: string[],
  also: Record<string, string[]>,
): z.ZodType<string[], string | number | (string | number)[]> {
  const names = [...known, ...Object.keys(also)];
  return listOf(z.enum(names, `expected some of ${names.join(', ')}`)).transform((given) =>
    known.filter((name) => given.some((each) => each === name || also[each]?.includes(name))),
  );
}

const extras = sections.flatMap(({ onRequest }) => onRequest ?? []);

/** The options that shape an estimate: its window, its fields, and those that the sections declare. */
export const rateOptions = {
  window: option(
    parsedBy(parseWindow, 'expected a span such as 5y or 6h, a count of 2 or more, or all').optional(),
    {
      value: '5y|6h|500|all',
      help: `a calendar span, a count of observations, or everything (default: ${ROLLING_WINDOW} when rolling, else all)`,
    },
  ),
  halfLife: option(duration.optional(), {
    value: 'SPAN',
    help: 'forget exponentially, in place of a window',
  }),
  unit: option(unitSchema.optional(), {
    value: 'percent|decimal|bp',
    help: 'the unit of the rates: labels the estimate and is needed for pricing',
  }),
  with: option(choiceOf(extras, { all: extras }).default([]), {
    value: 'LIST',
    help: `further sections: ${extras.join(', ')}, or all`,
    repeatable: true,
  }),
  only: option(choiceOf(Object.keys(sectionFields), { window: [] }).optional(), {
    value: 'LIST',
    help: 'compute only these top-level fields, such as vol,drift; level and window always come',
    repeatable: true,
  }),
  events: eventsOption,
  ...(Object.fromEntries(sections.flatMap(({ options }) => Object.entries(options ?? {}))) as Intersection<
    OptionsOf<Listed>
  >),
};

/** Those options, validated. */
export interface RateSettings extends OptionsOut<typeof rateOptions> {
  /** What the symbol is made of, if it is a basket. */
  basket?: Basket;
}

/** The window that the settings ask for, if they do. */
export function windowOf({ window, halfLife }: RateSettings): WindowSpec | undefined {
  if (window && halfLife) throw new UsageError('--window and --half-life cannot both be given');
  return halfLife ? { halfLife: lengthOf(halfLife) } : window;
}
