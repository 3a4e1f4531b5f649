const YEARS_IN = { d: 1 / 365, w: 7 / 365, m: 1 / 12, y: 1, j: 1 };

/** Ways to write a tenor. The first letter of `unit` names it; a notation that writes none has its own. */
const NOTATIONS: { pattern: RegExp; unit?: string }[] = [
  // US10Y, DGS3MO, "3 Mo", "10-year", "0,5 Jahre"
  {
    pattern:
      /(?<!\d[.,]?)(?<count>\d+(?:[.,]\d+)?)[\s_-]*(?<unit>d|days?|w|wks?|weeks?|m|mos?|mths?|months?|monate?|y|yrs?|years?|jahre?)(?![a-z])/gi,
  },
  // FRED's constant maturities and swaps, its bills, and the codes of the Fed's H.15 release
  { pattern: /(?<=^(?:[DW]?GS|DFII|DSWP))(?<count>\d+)$/g, unit: 'y' },
  { pattern: /(?<=^[DW]?TB)(?<count>\d+)(?=(?:MS)?$)/g, unit: 'm' },
  { pattern: /(?<=RIF[A-Z]+)(?<unit>[WMY])(?<count>\d\d)(?=_)/g },
];

/** The one tenor that a text states, and the text without it. A spread such as `5Y5Y` states two, and so none. */
function splitTenor(text: string): { years: number; curve: string } | undefined {
  const found = NOTATIONS.flatMap(({ pattern, unit }) =>
    [...text.matchAll(pattern)].map(({ groups, 0: written, index }) => ({
      years:
        Number(groups?.count.replace(',', '.')) *
        YEARS_IN[(unit ?? groups?.unit)?.[0].toLowerCase() as keyof typeof YEARS_IN],
      curve: text.slice(0, index) + text.slice(index + written.length),
    })),
  );
  return found.length === 1 && found[0].years > 0 ? found[0] : undefined;
}

/** The tenor in years that a symbol's name or label states, as `US10Y`, `DGS3MO` or `6-month` do; else undefined. */
export const tenorOf = (text: string): number | undefined => splitTenor(text)?.years;

interface Named {
  symbol: string;
  label?: string;
}

const splitNamed = ({ symbol, label = '' }: Named): ReturnType<typeof splitTenor> =>
  splitTenor(symbol) ?? splitTenor(label);

/** What the symbols of one curve share: their name or label without its tenor. Undefined if it states none. */
export const curveOf = (named: Named): string | undefined => splitNamed(named)?.curve;

/**
 * Symbols in the order in which a desk lists them: curve by curve, each from its shortest tenor to its longest.
 * Those whose name and label state no tenor follow, by name.
 */
export function inTenorOrder<Each extends Named>(symbols: readonly Each[]): Each[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const keyed = symbols.map((named) => ({
    named,
    ...(splitNamed(named) ?? { years: 0, curve: '' }),
  }));
  keyed.sort(
    (a, b) =>
      Number(!a.years) - Number(!b.years) ||
      compare(a.curve, b.curve) ||
      a.years - b.years ||
      compare(a.named.symbol, b.named.symbol),
  );
  return keyed.map(({ named }) => named);
}
