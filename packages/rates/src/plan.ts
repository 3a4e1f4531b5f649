import { flagOf, parseOptions, UsageError } from '@driftline/schema';
import type { Feature, Inputs, Section } from './section.ts';
import { rateOptions, type RateSettings, sections as builtIn } from './settings.ts';
import { ROLL } from './events.ts';

/** What some settings ask for, worked out from the sections' declarations. */
export interface Plan {
  settings: RateSettings;
  /** The sections to read, each after those that it needs. */
  sections: Section[];
  /** For each of them: itself, and all that it needs at any remove. */
  inputs: Map<Section, (Section | Feature)[]>;
  /** Whose statistics and rows are kept: also those of the sections that `--only` leaves out, so that no history is lost. */
  summed: (Section | Feature)[];
  /** The fields to publish. A section that runs only because another needs it stays empty. */
  fields: string[];
  /** The fields that `--only` leaves no note on. A note on one field of a section may be the reason for another's null. */
  unnoted: Set<string>;
  /** The options in effect that are not at their defaults, in order of name. Nothing else can change a figure. */
  shaping: Record<string, unknown>;
}

export function fieldsOf({ declaration }: Section): string[] {
  return Object.keys(declaration?.fields ?? {});
}

/** How many of the latest observations a section or feature finds in `recent`. */
export function keepsOf({ keeps = 0 }: Inputs, settings: RateSettings): number {
  return Math.max(2048, typeof keeps === 'number' ? keeps : keeps(settings));
}

/** Works out a `Plan`. Throws a UsageError if the settings do not go together. */
export function planOf(settings: RateSettings, offered: readonly Section[] = builtIn): Plan {
  const only = settings.only && [...new Set(['level', ...settings.only])];
  const isOn = ({ onRequest }: Section): boolean => !onRequest || settings.with.includes(onRequest);
  const wanted = offered.filter((section) =>
    only && section.declaration ? fieldsOf(section).some((field) => only.includes(field)) : isOn(section),
  );
  const idle = only && wanted.find((section) => section.options && !isActive(section, settings));
  if (idle) {
    const needed = Object.keys(idle.options ?? {})[0];
    throw new UsageError(`--only ${fieldsOf(idle)[0]} needs ${flagOf(needed)}`);
  }

  const inputs = inputsOf(wanted, settings);
  for (const section of inputs.keys()) section.check?.(settings);
  const summed = inputsOf([...wanted, ...offered.filter(isOn)], settings);
  const fields = wanted.filter((section) => isActive(section, settings)).flatMap(fieldsOf);
  return {
    settings,
    sections: [...inputs.keys()],
    inputs,
    summed: [...new Set([...summed.values()].flat())],
    fields: only?.filter((field) => fields.includes(field)) ?? fields,
    unnoted: new Set(only && builtIn.flatMap(fieldsOf).filter((field) => !fields.includes(field))),
    shaping: shapingOf([...inputs.values()].flat(), settings),
  };
}

function isActive(section: Section, settings: RateSettings): boolean {
  return section.active?.({ settings }) ?? true;
}

function inputsOf(wanted: Section[], settings: RateSettings): Plan['inputs'] {
  const inputs: Plan['inputs'] = new Map();
  const visit = (input: Section | Feature): (Section | Feature)[] => {
    const isSection = typeof input !== 'function';
    if (isSection && !isActive(input, settings)) return [];
    const all = [...new Set([...(input.needs?.(settings) ?? []).flatMap(visit), input])];
    if (isSection) inputs.set(input, all);
    return all;
  };
  wanted.forEach(visit);
  return inputs;
}

function shapingOf(inputs: (Section | Feature)[], settings: RateSettings): Record<string, unknown> {
  const given: Record<string, unknown> = { ...settings };
  const defaults: Record<string, unknown> = { ...parseOptions(rateOptions, {}) };
  const entries = inputs.flatMap((input) =>
    input.shapedBy
      ? Object.entries(input.shapedBy(settings))
      : Object.keys(('options' in input && input.options) || {}).map((name) => [name, given[name]] as const),
  );
  // No section sees a move across a roll.
  const rolls = settings.events?.filter(({ kind }) => kind === ROLL);
  if (rolls?.length) entries.push(['rolls', rolls]);
  return Object.fromEntries(
    entries
      .filter(
        ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(defaults[name]),
      )
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}
