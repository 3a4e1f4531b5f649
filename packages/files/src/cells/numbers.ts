import { type Cell, textOf } from './cell.ts';

export type DecimalMark = '.' | ',';

const MISSING =
  /^(?:[-–—.:*?_]*|n[./]?[acd]\.?|nan|nat|null|none|nil|missing|<na>|\\n|#n\/?[av](?: .*)?|-99\.99|-9{3,}(?:[.,](?:0+|9+))?)$/i;

/** Whether a cell is empty or one of the markers that publishers put for "no value", such as `.`, `ND` or -999. */
export function isMissing(cell: Cell | undefined): boolean {
  return MISSING.test(textOf(cell));
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = {
  '.': /^[-+]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?$/,
  ',': /^[-+]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d*)?$/,
};

/**
 * The number in a cell, or NaN. A trailing percent sign is dropped and scales nothing. Thousands separators count only
 * beside a decimal mark, unless `grouped`: among rates, a lone 5,310 is far likelier a slip than five thousand.
 */
export function readNumber(cell: Cell | undefined, mark: DecimalMark, grouped = false): number {
  if (typeof cell !== 'string') return typeof cell === 'number' ? cell : NaN;

  // Hot path, allocating nothing. Up to 15 digits and their power of ten are exact, so the quotient is rounded once.
  const markCode = mark.charCodeAt(0);
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  for (let at = start; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === markCode && markAt < 0) markAt = at;
    else return readSpelledNumber(cell, mark, grouped);
  }
  const count = cell.length - start - (markAt < 0 ? 0 : 1);
  if (count === 0) return NaN;
  if (count > 15) return Number(cell.replace(',', '.'));
  const size = markAt < 0 ? digits : digits / POWERS_OF_TEN[cell.length - 1 - markAt];
  return start ? -size : size;
}

function readSpelledNumber(cell: string, mark: DecimalMark, grouped: boolean): number {
  let text = cell.normalize('NFKC').trim();
  if (text.length > 64) return NaN;
  text = text.replace(/^\((.*)\)$|^[−–](.*)$|^(.*)-$/, '-$1$2$3').replace(/ ?%$/, '');
  if ((grouped || text.includes(mark)) && GROUPED[mark].test(text)) {
    text = text.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, '');
  }
  if (mark === ',') text = text.includes('.') ? '' : text.replace(',', '.');
  return PLAIN.test(text) ? Number(text) : NaN;
}

/** The number in a cell under whichever decimal mark fits, for judging what a column holds. */
export function anyNumber(cell: Cell | undefined): number {
  const value = readNumber(cell, '.', true);
  return Number.isNaN(value) ? readNumber(cell, ',', true) : value;
}

export function isNumber(cell: Cell | undefined): boolean {
  return !Number.isNaN(anyNumber(cell));
}

/** The decimal mark that most cells need; undefined if every comma could as well separate thousands. */
export function decimalMarkOf(cells: Cell[]): DecimalMark | undefined {
  const needing = (mark: DecimalMark, other: DecimalMark): Cell[] =>
    cells.filter((cell) => !Number.isNaN(readNumber(cell, mark)) && Number.isNaN(readNumber(cell, other)));
  const commas = needing(',', '.');
  if (commas.length <= needing('.', ',').length) return '.';
  return commas.some((cell) => Number.isNaN(readNumber(cell, '.', true))) ? ',' : undefined;
}
