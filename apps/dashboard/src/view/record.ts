// What a validator needs to repeat the figures.
import type { ConfigOptions, RunRecord, RunStatus } from '@driftline/client/browser';
import { formatCount, formatMoment } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import { flagOf } from '@driftline/schema';
import { sourcesInWords } from './status.ts';
import type { Fact } from './topic.ts';

/** A value as a shell takes it. */
const shellWord = (text: string): string =>
  /^[\w.,:=/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** Options as they are typed. Lists and tables are as a config file has them, since flags differ in how they take them. */
function optionsInWords(options: Record<string, unknown>): string {
  const typed: string[] = [];
  const filed: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    const [first, ...more]: unknown[] = [value].flat();
    if (first === true) typed.push(flagOf(name));
    else if (more.length === 0 && (typeof first === 'string' || typeof first === 'number'))
      typed.push(`${flagOf(name)} ${shellWord(String(first))}`);
    else filed[name] = value;
  }
  const inFile = Object.keys(filed).length > 0 && `${JSON.stringify(filed)} as a config file`;
  const given = [typed.join(' '), inFile].filter(Boolean);
  return given.length > 0 ? `${given.join(', ')}, and otherwise the defaults` : 'the defaults';
}

function rowsInWords({ read, used, rejected, reasons }: NonNullable<RunRecord['rows']>): string {
  const why = Object.entries(reasons).map(
    ([reason, count]) => `${formatCount(count)} ${reason.replaceAll('-', ' ')}`,
  );
  return `${formatCount(read)} read, ${formatCount(used)} used, ${formatCount(rejected)} rejected${why.length ? ` (${why.join(', ')})` : ''}`;
}

export function runRecord(run: RunRecord & Partial<RunStatus>): Fact[] {
  const { version, command, sources, options, dates, rows, store } = run;
  const areFiles = sources.every(({ kind }) => kind === 'file');
  const facts: Fact[] = [[areFiles ? 'Files' : 'Source', sourcesInWords(run)]];
  if (dates)
    facts.push(['Dates read', `${formatMoment(dates.from, ' UTC')} to ${formatMoment(dates.to, ' UTC')}`]);
  if (rows)
    facts.push(
      ['Rows, one for each symbol and time', rowsInWords(rows)],
      ['Options', optionsInWords(options)],
    );
  facts.push(['Version', `Driftline ${version}, ${command}`]);
  if (store?.dropped)
    facts.push([
      'History',
      `the oldest ${formatCount(store.dropped)} estimates were dropped, to keep within --store-size`,
    ]);
  return facts;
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
