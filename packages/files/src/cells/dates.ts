export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** Two-digit years are the hundred from this one, unless their column says otherwise. */
export const FIRST_SHORT_YEAR = 1950;

const ISO = /^\d{4}-\d\d-\d\d$/;
const YEAR_FIRST = /^(\d{4})(?:[-/. ](\d\d?)[-/. ](\d\d?)|(\d\d)(\d\d)|年(\d\d?)月(\d\d?)日)$/;
/** The only spelling whose meaning depends on a DateOrder. */
export const UNORDERED = /^(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
/** 02-Jan-24, which a few writers mean for 2002. */
export const SHORT_NAMED = /^\d\d[-/. ]?\p{L}{3,}[-/. ]?\d\d$/u;
const MONTH = /^(\d{4})(?:[-/]|-?M)(\d\d?)$|^(\d\d?)[-/](\d{4})$/i;
const QUARTER = /^(\d{4})[- :]?Q([1-4])$|^Q([1-4])[- /]?(\d{4})$/i;
const JAPANESE = /^([SHR])(\d\d?)[./](\d\d?)[./](\d\d?)$/;
const YEAR_BEFORE_ERA: Record<string, number> = { S: 1925, H: 1988, R: 2018 };
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;

const ENGLISH = 'january february march april may june july august september october november december';
const OTHER_LANGUAGES = ['de', 'fr', 'es', 'it', 'pt', 'nl'];
const monthsByName = new Map<string, number>([['sept', 9]]);
ENGLISH.split(' ').forEach((name, index) =>
  monthsByName.set(name, index + 1).set(name.slice(0, 3), index + 1),
);
let languagesLoaded = false;

function monthNamed(name: string): number {
  if (!monthsByName.has(name) && !languagesLoaded) {
    languagesLoaded = true;
    for (const language of OTHER_LANGUAGES) {
      for (const style of ['long', 'short'] as const) {
        const names = new Intl.DateTimeFormat(language, { month: style, timeZone: 'UTC' });
        for (let month = 1; month <= 12; month++) {
          monthsByName.set(
            names
              .format(Date.UTC(2000, month - 1))
              .toLowerCase()
              .replace('.', ''),
            month,
          );
        }
      }
    }
  }
  return monthsByName.get(name) ?? NaN;
}

/** Reads a column of calendar dates, from top to bottom. A month or a quarter stands for its first day. */
export class DateReader {
  /** The two-digit years that were read. */
  readonly shortYears = new Set<number>();
  private lastYear = NaN;
  private lastText = '';
  private lastTime = NaN;

  /** Without an order, a stray 01/02/2024 among other spellings is unreadable rather than guessed at. */
  constructor(
    private readonly order?: DateOrder,
    private readonly firstYear = FIRST_SHORT_YEAR,
  ) {}

  /** Epoch milliseconds of the date at 00:00 UTC, or NaN. */
  read(text: string): number {
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastTime = ISO.test(text)
        ? this.date(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
        : this.spelled(text);
    }
    return this.lastTime;
  }

  private spelled(text: string): number {
    let match = YEAR_FIRST.exec(text);
    if (match) return this.date(match[1], match[2] ?? match[4] ?? match[6], match[3] ?? match[5] ?? match[7]);
    if ((match = UNORDERED.exec(text))) {
      const [, first, , second, third] = match;
      if (!this.order) return NaN;
      if (this.order === 'ymd') return this.date(first, second, third);
      return this.order === 'dmy' ? this.date(third, second, first) : this.date(third, first, second);
    }
    if ((match = MONTH.exec(text))) return this.date(match[1] ?? match[4], match[2] ?? match[3], 1);
    if ((match = QUARTER.exec(text)))
      return this.date(match[1] ?? match[4], 3 * Number(match[2] ?? match[3]) - 2, 1);
    if ((match = JAPANESE.exec(text))) {
      return this.date(YEAR_BEFORE_ERA[match[1]] + Number(match[2]), match[3], match[4]);
    }
    return this.withMonthName(text);
  }

  /** 1 Mar 2024, March 1st, 2024, 01-MAR-24, 2024 Mar 1, Mar 2024 and the like. */
  private withMonthName(text: string): number {
    if (!/^[\p{L}\d ,./'-]+$/u.test(text)) return NaN;
    const bare = text.replace(WEEKDAY, '').replace(/(?<=\d)(?:st|nd|rd|th)\b/i, '');
    const words = bare.match(/\p{L}+/gu);
    const numbers = bare.match(/\d+/g);
    if (words?.length !== 1 || words[0].length < 3 || !numbers || numbers.length > 2) return NaN;
    if (numbers.length === 1) return this.date(numbers[0], monthNamed(words[0].toLowerCase()), 1);
    const yearFirst = numbers[0].length === 4 || (this.order === 'ymd' && numbers[1].length < 4);
    const [day, year] = yearFirst ? numbers.reverse() : numbers;
    return this.date(year, monthNamed(words[0].toLowerCase()), day);
  }

  private date(writtenYear: string | number, month: string | number, day: string | number): number {
    const year =
      typeof writtenYear === 'string' && writtenYear.length === 2
        ? this.fullYear(Number(writtenYear))
        : Number(writtenYear);
    const [monthNumber, dayNumber] = [Number(month), Number(day)];
    if (!(year >= 1600 && year < 2300 && monthNumber >= 1 && monthNumber <= 12 && dayNumber >= 1)) return NaN;
    const time = Date.UTC(year, monthNumber - 1, dayNumber);
    // Date.UTC rolls 30 February over into March.
    if (dayNumber > 28 && time >= Date.UTC(year, monthNumber)) return NaN;
    this.lastYear = year;
    return time;
  }

  /** A two-digit year continues the row before if it can; otherwise it is one of the hundred from `firstYear`. */
  private fullYear(written: number): number {
    this.shortYears.add(written);
    const nearest = written + 100 * Math.round((this.lastYear - written) / 100);
    if (Math.abs(nearest - this.lastYear) <= 1) return nearest;
    return written + 100 * Math.ceil((this.firstYear - written) / 100);
  }
}

/** The number between two positions of text that is known to hold digits there. Allocates nothing. */
function digits(text: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) value = 10 * value + text.charCodeAt(at) - 48;
  return value;
}
