import { type Duration, flagOf, formatDuration, quote, UsageError } from '@driftline/schema';

/** Stored state was built with another window or sampling than is now asked for. */
export class StateMismatch extends UsageError {}

/** A validated setting, about as it was typed. */
function shown(value: unknown): string {
  if (value == null) return 'unset';
  if (Array.isArray(value)) return value.join(',') || 'empty';
  if (typeof value !== 'object') return `${value as string | number | boolean}`;
  if ('months' in value || 'milliseconds' in value) return formatDuration(value as Duration);
  if ('halfLife' in value) return `--half-life ${shown({ milliseconds: value.halfLife })}`;
  return Object.values(value).map(shown).join(':');
}

/** An option that only one side knows is not compared. */
export function checkOptions(
  symbol: string,
  stored: Record<string, unknown>,
  given: Record<string, unknown>,
): void {
  const differences = Object.keys(given)
    .sort()
    .filter((name) => name in stored && JSON.stringify(stored[name]) !== JSON.stringify(given[name]))
    .map((name) => `${flagOf(name)} was ${shown(stored[name])} and is now ${shown(given[name])}`);
  if (differences.length) {
    throw new StateMismatch(
      `the options do not fit the stored state of ${quote(symbol)}: ${differences.join('; ')}`,
    );
  }
}
