import { instant, names, numeric, option, type OptionsOut, parsedBy, toggle } from '@driftline/schema';
import * as z from 'zod';
import type { Roll } from './row-tick.ts';

const SEPARATORS = new Map([
  ['comma', ','],
  ['semicolon', ';'],
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

/** The text itself, if `check` takes it without throwing. */
function acceptedBy(check: (text: string) => unknown): (text: string) => string | undefined {
  return (text) => {
    try {
      check(text);
      return text;
    } catch {
      return undefined;
    }
  };
}

const timezone = parsedBy(
  acceptedBy((timeZone) => new Intl.DateTimeFormat('en', { timeZone })),
  'expected a zone such as UTC or America/New_York',
);
const encoding = parsedBy(
  acceptedBy((label) => new TextDecoder(label)),
  'expected an encoding such as utf-8, utf-16le, windows-1252 or shift_jis',
);
// Luxon would take a missing year from the machine's clock.
const dateFormat = z
  .string()
  .regex(
    /^excel$|^epoch-(?:d|[mun]?s)$|[ykDfF]/,
    'expected Luxon tokens that include the year, or excel or epoch-s and the like',
  );
const separator = z
  .string()
  .transform((text) => SEPARATORS.get(text) ?? text)
  .pipe(z.string().regex(/^[^"\r\n]$/, 'expected one character, or comma, semicolon, tab or space'));

/** Which data to read, then an override for each thing that the reader works out for itself. */
export const readOptions = {
  column: option(names.optional(), {
    value: 'NAME',
    repeatable: true,
    help: 'a rate column, by name, number or words of its description (default: every rate series)',
  }),
  symbol: option(names.optional(), { value: 'NAME', repeatable: true, help: 'read only this symbol' }),
  from: option(instant.optional(), { value: 'DATE', help: 'the first date to read' }),
  to: option(instant.optional(), { value: 'DATE', help: 'the last date to read' }),
  weekdays: option(toggle, { help: 'leave out Saturdays and Sundays' }),
  sort: option(toggle, { help: 'sort intraday ticks by time, in memory' }),
  timezone: option(timezone.optional(), {
    value: 'ZONE',
    help: 'the zone of times written without an offset (default: UTC)',
  }),
  futures: option(toggle, { help: 'the file holds futures prices: the rate is 100 minus the price' }),
  dateColumn: option(names.optional(), {
    value: 'NAME',
    repeatable: true,
    help: 'the date column, by name or number; several are joined with a space',
  }),
  dateOrder: option(z.enum(['dmy', 'mdy', 'ymd'], 'expected dmy, mdy or ymd').optional(), {
    value: 'dmy|mdy|ymd',
    help: 'how to read a date such as 01/02/03',
  }),
  dateFormat: option(dateFormat.optional(), {
    value: 'FORMAT',
    help: 'Luxon tokens such as "yyyy o", or excel, epoch-d, epoch-s, epoch-ms, epoch-us or epoch-ns',
  }),
  symbolColumn: option(z.string().optional(), {
    value: 'NAME',
    help: 'the column that names the symbol of each row, or none',
  }),
  separator: option(separator.optional(), {
    value: 'CHAR',
    help: 'what separates cells: a character, tab or space',
  }),
  decimal: option(z.enum(['point', 'comma'], 'expected point or comma').optional(), {
    value: 'point|comma',
    help: 'the decimal mark',
  }),
  headerLine: option(numeric(z.int().min(0)).optional(), {
    value: 'N',
    help: 'the line that names the columns; 0 if none does',
  }),
  sheet: option(z.string().optional(), { value: 'NAME', help: 'the sheet of a workbook, by name or number' }),
  encoding: option(encoding.optional(), {
    value: 'NAME',
    help: 'the encoding of text that has no byte order mark (default: utf-8)',
  }),
};

/** `readOptions` as `parseOptions` gives them. */
export type ReadSettings = Partial<OptionsOut<typeof readOptions>>;

export interface ReadHooks {
  /** Columns to attach to each tick as covariates, null where missing. They do not become series. */
  covariates?: string[];
  /** The input is a live feed: ticks are passed on as they come, never held back or put in order. */
  live?: boolean;
  /** Ends the reading quietly, even while it waits for input. */
  signal?: AbortSignal;
  /** Called once per file, when it has been read, with one line on what was understood. */
  onUnderstood?: (line: string) => void;
  /** Called as bytes are read. The total is undefined for standard input. */
  onProgress?: (done: number, total: number | undefined) => void;
  /** Called with a file's symbols in its own order, before any of its ticks; a long file may show more later. */
  onSeries?: (symbols: string[]) => void;
  /** Called before each batch of a file, unless all of its times are known to be days apart. */
  onClockTimes?: () => void;
  /** Called with the description that a file gives a symbol, before any of its ticks. */
  onLabel?: (symbol: string, label: string) => void;
  /** Under `futures`, called where a symbol's contract changes, before that tick is given. */
  onRoll?: (roll: Roll) => void;
}
