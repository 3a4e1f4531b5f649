// What a validator needs to repeat the figures.
import type { ConfigOptions, RunRecord, RunStatus } from '@driftline/client/browser';
import { formatCount, formatMoment } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import { flagOf } from '@driftline/schema';
import { sourcesInWords } from './status.ts';
import type { Fact } from './topic.ts';

/** Options as they are typed. One that only a config file can hold is given as its JSON. */
function optionsInWords(options: Record<string, unknown>): string {
  const typed = Object.entries(options).map(([name, value]) => {
    const items: unknown[] = [value].flat();
    if (items.some((item) => item instanceof Object)) return `"${name}": ${JSON.stringify(value)}`;
    const text = items.join(',');
    return value === true ? flagOf(name) : `${flagOf(name)} ${/[\s"]/.test(text) ? `'${text}'` : text}`;
  });
  return typed.length > 0 ? `${typed.join(' ')}, and otherwise the defaults` : 'the defaults';
}

function rowsInWords({ read, used, rejected, reasons }: NonNullable<RunRecord['rows']>): string {
  const why = Object.entries(reasons).map(
    ([reason, count]) => `${formatCount(count)} ${reason.replaceAll('-', ' ')}`,
  );
  return `${formatCount(read)} read, ${formatCount(used)} used, ${formatCount(rejected)} rejected${why.length ? ` (${why.join(', ')})` : ''}`;
}

export function runRecord(run: RunRecord & Partial<RunStatus>): Fact[] {
  const { version, command, sources, options, dates, rows, store } = run;
  const facts: (Fact | null | undefined | 0)[] = [
    [sources.every(({ kind }) => kind === 'file') ? 'Files' : 'Source', sourcesInWords(run)],
    dates && ['Dates read', `${formatMoment(dates.from, ' UTC')} to ${formatMoment(dates.to, ' UTC')}`],
    rows && ['Rows, one for each symbol and time', rowsInWords(rows)],
    rows && ['Options', optionsInWords(options)],
    ['Version', `Driftline ${version}, ${command}`],
    store?.dropped && [
      'History',
      `the oldest ${formatCount(store.dropped)} estimates were dropped, to keep within --store-size`,
    ],
  ];
  return facts.filter((fact) => Array.isArray(fact));
}

export function estimateRecord({ time, sequence, config }: Estimate, known?: ConfigOptions): Fact[] {
  const options = known
    ? `${optionsInWords(known.options)} of Driftline ${known.version}`
    : 'not known to this server';
  return [
    [
      'This estimate',
      `number ${formatCount(sequence)}, for ${formatMoment(time, ' UTC')}, with configuration ${config}`,
    ],
    ['Its options', options],
  ];
}
