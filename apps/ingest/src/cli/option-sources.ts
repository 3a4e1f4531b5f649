import { flagOf, quote, UsageError } from '@driftline/schema';
import { readFileSync } from 'node:fs';
import * as z from 'zod';

/** Options by name, as they were given. */
export type Given = Record<string, unknown>;

/** Those of `names` that are set. */
export function pick(given: Given, names: string[]): Given {
  return Object.fromEntries(
    Object.entries(given).filter(([name, value]) => names.includes(name) && value !== undefined),
  );
}

const section = z.record(z.string(), z.unknown(), 'expected an object of options');
const configSchema = z.looseObject(
  { symbols: z.record(z.string(), section).optional() },
  'expected an object of options',
);

/** `stepsPerYear` → `DRIFTLINE_STEPS_PER_YEAR`. */
export function variableOf(name: string): string {
  return `DRIFTLINE_${flagOf(name).slice(2).replaceAll('-', '_').toUpperCase()}`;
}

export function fromEnvironment(names: string[]): Given {
  return Object.fromEntries(
    names
      .map((name): [string, unknown] => [name, process.env[variableOf(name)]])
      .filter(([, value]) => value),
  );
}

/** Keys may be spelt as flags are: `half-life` or `halfLife`. */
function camelCased(given: Given): Given {
  const entries = Object.entries(given);
  return Object.fromEntries(
    entries.map(([key, value]) => [
      key.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );
}

/** A JSON file of options. One file may serve several commands, so any command's options are `known`. */
export function fromConfigFile(path: string, known: Set<string>): Given {
  const refuse = (problem: string): UsageError => new UsageError(`--config ${path}: ${problem}`);
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw refuse((error as Error).message);
  }
  const { data, error } = configSchema.safeParse(content);
  if (!data) throw refuse([...error.issues[0].path, error.issues[0].message].join(': '));

  const { symbols, ...common } = data;
  const options = camelCased(common);
  const unknown = Object.keys(options).find((name) => !known.has(name));
  if (unknown !== undefined) throw refuse(`unknown option ${quote(unknown)}`);
  if (symbols)
    options.symbols = Object.fromEntries(
      Object.entries(symbols).map(([symbol, own]) => [symbol, camelCased(own)]),
    );
  return options;
}

/** Later sources win. A window and a half-life answer one question, so either replaces both. */
export function layered(...sources: Given[]): Given {
  return sources.reduce((earlier, later) => {
    const replaced =
      'window' in later || 'halfLife' in later ? { window: undefined, halfLife: undefined } : {};
    return { ...earlier, ...replaced, ...later };
  });
}
