import * as z from 'zod';
import { quote, UsageError } from './errors.ts';
import { parseIsoTime } from './time.ts';

/**
 * A group of options by camelCase name. Each is declared once: its flag, its `DRIFTLINE_*` variable, its key in a
 * config file, its line of `--help` and its row in the docs all come from that declaration.
 */
export type OptionGroup = Record<string, z.ZodType>;
/** What a caller may give for a group, and what validation makes of it. */
export type OptionsIn<Group extends OptionGroup> = Partial<z.input<z.ZodObject<Group>>>;
export type OptionsOut<Group extends OptionGroup> = z.output<z.ZodObject<Group>>;

export interface OptionHelp {
  /** The value's placeholder in help; a switch has none. */
  value?: string;
  help: string;
  /** The flag may be given several times, and arrives as an array. */
  repeatable?: boolean;
}

export const optionHelp = z.registry<OptionHelp>();

/** Declares an option once, for validation, flags, variables, help and docs. */
export function option<Type extends z.ZodType>(type: Type, help: OptionHelp): Type {
  const own = type.clone();
  optionHelp.add(own as z.ZodType, help);
  return own;
}

/** `stepsPerYear` → `--steps-per-year`. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Validates options, or throws a UsageError that names the first bad one by its flag. */
export function parseOptions<Group extends OptionGroup>(group: Group, given: object): OptionsOut<Group> {
  // The schema is used once, so compiling it would not pay.
  const result = z.strictObject(group).safeParse(given, { jitless: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue.code === 'unrecognized_keys') throw new UsageError(`unknown option ${quote(issue.keys[0])}`);
  const name = String(issue.path[0]);
  const value = (given as Record<string, string | number | undefined>)[name];
  throw new UsageError(
    `${flagOf(name)}${value === undefined ? '' : ` ${quote(String(value))}`}: ${issue.message}`,
  );
}

// Value types. Each takes the text of a flag or variable, and the natural JSON of a config file.

/** A number, then checked by `rule`: `numeric(z.number().positive())`. */
export function numeric(rule: z.ZodNumber = z.number()): z.ZodType<number, number | string> {
  return z
    .union([z.number(), z.string().trim().min(1).transform(Number)], 'expected a number')
    .pipe(z.number('expected a number'))
    .pipe(rule);
}

export const toggle: z.ZodType<boolean, boolean | string | undefined> = z
  .union([z.boolean(), z.stringbool()], 'expected true or false')
  .default(false);

/** A list, given as an array, as comma-separated text, or both. */
export function listOf<Item>(
  item: z.ZodType<Item>,
): z.ZodType<Item[], string | number | (string | number)[]> {
  const scalar = z.union([z.string(), z.number()]);
  return z
    .union([scalar, z.array(scalar)], 'expected a list')
    .transform((given): unknown[] =>
      [given]
        .flat()
        .flatMap<unknown>((part) =>
          typeof part === 'string' ? part.split(',').map((text) => text.trim()) : part,
        ),
    )
    .pipe(z.array(item));
}

/** Names that may themselves hold commas: one, or an array. */
export const names: z.ZodType<string[], string | string[]> = z
  .union([z.string(), z.array(z.string())], 'expected a name or a list of names')
  .transform((given) => [given].flat());

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };
const MONTHS: Record<string, number> = { mo: 1, q: 3, y: 12 };

export type Duration = { milliseconds: number } | { months: number };

/** `30s`, `5m`, `6h`, `1d`, `2w`, `3mo`, `1q` or `5y`; undefined for anything else. */
export function parseDuration(text: string): Duration | undefined {
  const [, amount, unit] = /^(\d{1,9}(?:\.\d+)?)(ms|s|m|h|d|w|mo|q|y)$/.exec(text) ?? [];
  const size = Number(amount) * (MILLISECONDS[unit] ?? MONTHS[unit]);
  if (unit in MONTHS)
    return Number.isInteger(size) && size > 0 && size <= 12_000 ? { months: size } : undefined;
  return size >= 1 ? { milliseconds: Math.round(size) } : undefined;
}

/** A duration as `parseDuration` reads it, in its largest whole unit. */
export function formatDuration(span: Duration): string {
  const [size, units] =
    'months' in span ? [span.months, { mo: 1, y: 12 }] : [span.milliseconds, MILLISECONDS];
  const [unit, length] = Object.entries(units).findLast(([, length]) => size % length === 0) ?? ['ms', 1];
  return `${size / length}${unit}`;
}

/** Text that `parse` turns into a value; `expected` is the message when it gives undefined. */
export function parsedBy<Value>(
  parse: (text: string) => Value | undefined,
  expected: string,
): z.ZodType<Value, string | number> {
  return z.union([z.string(), z.number()], expected).transform((given, context) => {
    const value = parse(String(given).trim());
    if (value !== undefined) return value;
    context.addIssue(expected);
    return z.NEVER;
  });
}

function parseNamed(text: string): [name: string, value: number] | undefined {
  const [, name, value] = /^(\w+)\s*=(.+)$/.exec(text) ?? [];
  return Number.isFinite(Number(value)) ? [name, Number(value)] : undefined;
}

/** Numbers by name, given as a list of `NAME=NUMBER` or as an object. */
export const namedNumbers: z.ZodType<
  Record<string, number>,
  string | number | (string | number)[] | Record<string, number>
> = z
  .union(
    [
      z.record(z.string(), z.number()).transform(Object.entries),
      listOf(parsedBy(parseNamed, 'expected NAME=NUMBER')),
    ],
    'expected NAME=NUMBER',
  )
  .transform((entries) => Object.fromEntries(entries.toSorted(([a], [b]) => Number(a > b) - Number(a < b))));

export const duration = parsedBy(parseDuration, 'expected a span such as 30s, 5m, 6h, 1d, 2w, 3mo or 5y');

/** An ISO date or time as the first and last millisecond that it covers. */
export const instant = parsedBy((text) => {
  const first = parseIsoTime(text);
  return Number.isNaN(first) ? undefined : { first, last: text.length === 10 ? first + 864e5 - 1 : first };
}, 'expected a date such as 2024-03-01, or an ISO time with its offset');
