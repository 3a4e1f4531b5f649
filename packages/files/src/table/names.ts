// What the words in a column's name say about it. Every pattern is tested against `wordsOf(name)`.
import { quote, UsageError } from '@driftline/schema';

/** A name in lower case, with one space between its words: `bidPrice (%)` → `bid price`. */
export function wordsOf(name: string): string {
  return name
    .slice(0, 400)
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}$€£¥]+/gu, ' ')
    .trim();
}

const anywhere = (words: string): RegExp => new RegExp(`(?:^| )(?:${words})(?: |$)`);
const wholly = (words: string): RegExp => new RegExp(`^(?:${words})$`);

const VINTAGE = 'updated?|published|publication|revised|revision|vintage|version|release|created|realtime';

const PATTERNS = {
  time: anywhere(
    'dates?|time|datetime|timestamp|ts|epoch|unix|period|periode|période|datum|zeit|fecha|data|asof|as of|日付|基準日|日期|^(?:t|dt|day|week|month|quarter|year|yyyymm|yyyymmdd)$',
  ),
  /** A date other than the observation's. */
  otherTime: anywhere(`maturity|expiry|expiration|settlement|issue|${VINTAGE}`),
  vintage: anywhere(VINTAGE),
  contract: anywhere('contract|expiry|expiration|maturity|delivery|instrument id'),
  /** The label of a header row that holds the series' codes. */
  code: anywhere('id|identifier|code|key|mnemonic|ticker|symbol'),
  /** The label of a row about the columns that does not name them. */
  metadata: anywhere(
    'units?|unité|einheit|source|frequency|currency|multiplier|magnitude|dimension|decimals|notes?',
  ),
  /** The label of a row that says what each column measures. */
  caption: wholly('title|titre|titel|units?|unité|einheit'),
  /** The label of a row, or the name of a column, that describes the series. */
  label: anywhere('title|titre|titel|description|label|name'),
  unit: wholly('|percent|per cent|pct|bps?|basis points|decimal|p a|units?'),
  symbol: wholly(
    '(?:symbol|sym|ticker|instrument|security|series|contract|benchmark|tenor|rate type|ric|isin|cusip)(?: (?:id|name|code|key))?|name|key|variable|rate name',
  ),
  /** In a table of events. */
  eventKind: wholly('(?:event )?(?:kind|type)|event(?: name)?'),
  eventSymbol: wholly('(?:symbols?|ticker|instrument|series)(?: (?:id|name|code))?'),
  /** May tell series apart, if the rows show it. */
  qualifier: anywhere(
    'id|code|type|curve|index|currency|ccy|country|area|maturity|term|tenor|market|asset|years|months|days|horizon',
  ),
  /** Says that the column holds the values, and nothing about which series they are. */
  generic: wholly(
    '(?:obs |interest )?(?:rate|value|yield|level|close|last|mid|price|settle)(?: percent| pct)?|percent rate|column \\d+',
  ),
  /** A rate's word or unit, or a tenor. */
  rate: anywhere(
    'rate|yield|yld|ap[ry]|per ?cent|pourcent|prozent|pct|bps?|basis points|[a-z]*\\d+ ?(?:[dwmy]|mo|yr)$',
  ),
  /** Rates that are quoted in basis points without saying so. */
  spread: anywhere('spreads?|oas|cds|basis|margin|premium'),
  /** What a rate's title may also mention. */
  quantity: anywhere(
    'volume(?! weighted)|turnover|amount|notional|size|qty|quantity|count|number of|open interest',
  ),
  notRate: anywhere(
    'percentile|quantile|trim|highest|lowest|[mb]illions?|change in|return index|flags?|status|footnotes?|indicator|standard deviation|stdev|std|[$€£¥].*|' +
      '^(?:id|no|number|index \\d.*|n|row|rownames|index|index level \\d|unnamed \\d+|seq|sequence|version|year|quarter|month|week|day|weekday|hour|vol|oi|trades|change|chg|pct change|net change|notes?|comments?|decimals|unit mult|dividends?|(?:stock )?splits?|capital gains)$',
  ),
  /** Not a rate if the table has anything else that is. */
  doubtful: /(?:^| )(?:price|change|chg|id|duration|weight)$/,
  /** Doubtful if its values look the part, for vendors also call rates so: "USGG10YR Index", "PX_LAST". */
  maybePrice: /(?:^| )(?:index$|px )/,
};

export function named(kind: keyof typeof PATTERNS, name: string): boolean {
  return PATTERNS[kind].test(wordsOf(name));
}

/** A column's name, or else its number from 1. */
export function columnName(name: string | undefined, column: number): string {
  return name || `column ${column + 1}`;
}

/** Whether a column has no name but its number. */
export function isUnnamed(name: string): boolean {
  return /^(?:column \d+)?$/.test(name);
}

/** Names with different numbers are tenors. */
export function areTenors(...names: [string, string]): boolean {
  const [first, second] = names.map((name) => (isUnnamed(name) ? '' : name.replace(/\D/g, '')));
  return first !== second;
}

/** The column that a user means: by its name in any case, its number from 1, or whole words that only its name or label has. */
export function lookUpColumn(names: string[], wanted: string, labels: string[] = []): number | undefined {
  const words = wordsOf(wanted);
  const numbered = /^\d+$/.test(wanted);
  const tests: ((name: string, column: number) => boolean)[] = [
    (name) => name === wanted,
    (name) => words !== '' && wordsOf(name).replaceAll(' ', '') === words.replaceAll(' ', ''),
    (_, column) => numbered && column + 1 === Number(wanted),
    (name) => !numbered && ` ${wordsOf(name)} `.includes(` ${words} `),
    (_, column) => words !== '' && wordsOf(labels[column] ?? '') === words,
    (_, column) => !numbered && words !== '' && ` ${wordsOf(labels[column] ?? '')} `.includes(` ${words} `),
  ];
  for (const test of tests) {
    const matches = names.flatMap((name, column) => (test(name, column) ? [column] : []));
    if (matches.length === 1) return matches[0];
  }
  return undefined;
}

export function requireColumn(names: string[], wanted: string, flag: string): number {
  const column = lookUpColumn(names, wanted);
  if (column === undefined) throw noSuchColumn(names, wanted, flag);
  return column;
}

export function noSuchColumn(
  names: string[],
  wanted: string,
  flag: string,
  labels: string[] = [],
): UsageError {
  const words = ` ${wordsOf(wanted)} `;
  const rivals = names.filter(
    (name, column) =>
      words.trim() && ` ${wordsOf(name)} \n ${wordsOf(labels[column] ?? '')} `.includes(words),
  );
  return new UsageError(
    rivals.length > 1
      ? `${flag} ${quote(wanted)} could be any of ${listNames(rivals, 20)}`
      : `no column ${quote(wanted)} for ${flag}; the columns are ${listNames(names, 20)}`,
  );
}

export function listNames(names: string[], most: number, show = quote): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return (
    names
      .slice(0, most)
      .map((name) => show(name))
      .join(', ') + more
  );
}
