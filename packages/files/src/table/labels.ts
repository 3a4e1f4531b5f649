// The descriptions that a file gives its series beside their codes.
import { tickLimits } from '@driftline/schema';
import { nameOf, type Row, textOf } from '../cells/cell.ts';
import { isNumber } from '../cells/numbers.ts';
import { isTime } from '../cells/times.ts';
import { named } from './names.ts';
import { best, sampleColumn, spread } from './sample.ts';

/** Publishers end a long description with the series' code, so both ends are kept. */
export function shortened(name: string): string {
  const half = tickLimits.symbolLength / 2;
  return name.length > 2 * half ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
}

const isWording = (text: string): boolean =>
  /\p{L}/u.test(text) && !isNumber(text) && !isTime(text) && !named('unit', text);

/**
 * Each column's description, or ''. It is in a row of the heading, or in a list of the series above the table.
 * `others` are the rows above the data but the header, and `dateColumn` is where those say what they are.
 */
export function findLabels(names: string[], others: Row[], dateColumn: number, valued: number[]): string[] {
  const wordings = (row: Row): string[] => valued.map((column) => nameOf(row[column])).filter(isWording);
  const isTitled = (row: Row): boolean => named('label', textOf(row[dateColumn]));
  const describing = others.filter((row) => {
    const [side, texts] = [textOf(row[dateColumn]), wordings(row)];
    if (names.includes(side) && side !== names[dateColumn]) return false;
    if (named('metadata', side) || new Set(texts).size * 2 <= valued.length) return false;
    // In any language, phrases that differ from column to column describe them.
    const arePhrases = texts.every((text) => text.includes(' '));
    return isTitled(row) || (arePhrases && (side === '' || new Set(texts).size > 1));
  });
  const titles = best(describing.toReversed(), (row) => [
    isTitled(row),
    named('caption', textOf(row[dateColumn])),
    wordings(row).join().length,
  ]);
  const listed = new Map(others.map((row) => [nameOf(row[0]), nameOf(row[1])]));
  return names.map((name, column) => {
    const label = column === dateColumn ? '' : nameOf(titles?.[column]) || (name && listed.get(name)) || '';
    return isWording(label) && !name.includes(label) ? shortened(label) : '';
  });
}

/** The column of a long table that describes each row's symbol: one phrase for each, and another for every other. */
export function findLabelColumn(names: string[], body: Row[], symbolColumns: number[]): number | undefined {
  if (symbolColumns.length === 0) return undefined;
  const some = spread(body, 60);
  const count = (columns: number[]): number =>
    new Set(some.map((row) => columns.map((column) => textOf(row[column])).join('\n'))).size;
  const symbols = count(symbolColumns);
  const candidates = names.flatMap((name, column) => {
    const texts = symbolColumns.includes(column) ? [] : sampleColumn(some, column).map(textOf);
    if (texts.length === 0 || !texts.every(isWording) || count([...symbolColumns, column]) > symbols)
      return [];
    const isPhrase = symbols > 1 && count([column]) === symbols && texts.every((text) => text.includes(' '));
    return named('label', name) || isPhrase ? column : [];
  });
  return best(candidates, (column) => [named('label', names[column])]);
}
