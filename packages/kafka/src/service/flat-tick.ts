// JSON.parse needs a string for each record, and takes longer over it than all the rest of a tick's way. So the usual
// record, a flat object in ASCII, is read from its bytes. Whatever else there is, good or bad, is left to JSON.parse.
import type { LogRecord } from '../wire/records.ts';

type Scalar = string | number;
/** A tick's fields as the JSON has them, not yet validated. */
export type FlatTick = Record<'symbol' | 'time' | 'rate' | 'bid' | 'ask', Scalar | undefined>;

const [OPEN, CLOSE, QUOTE, BACKSLASH, COLON, COMMA, SPACE, MINUS, POINT, ZERO, TILDE] =
  Buffer.from('{}"\\:, -.0~');
/** Up to 15 digits and their power of ten are exact, so the quotient is rounded once. */
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
/** The slots for names and symbols, which repeat: to make a string costs more than to read a whole tick. */
const SLOTS = 2 ** 14;

/** The engine's one copy of a text, which it compares with others by address. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0];
}

/** A cursor in one record at a time. */
class FlatReader {
  private bytes: Buffer = Buffer.alloc(0);
  private at = 0;
  private end = 0;
  private readonly known = new Array<string>(SLOTS).fill('');

  read({ bytes, valueStart, size }: LogRecord): FlatTick | undefined {
    this.bytes = bytes;
    this.at = valueStart;
    this.end = valueStart + size;
    if (!this.skip(OPEN)) return undefined;
    let symbol, time, rate, bid, ask;
    do {
      const name = this.skip(QUOTE) ? this.string(true) : undefined;
      if (name === undefined || name === 'covariates' || !this.skip(COLON)) return undefined;
      const value = this.skip(QUOTE) ? this.string(name === 'symbol') : this.number();
      if (value === undefined) return undefined;
      if (name === 'symbol') symbol = value;
      else if (name === 'time') time = value;
      else if (name === 'rate') rate = value;
      else if (name === 'bid') bid = value;
      else if (name === 'ask') ask = value;
    } while (this.skip(COMMA));
    return this.skip(CLOSE) && this.at === this.end ? { symbol, time, rate, bid, ask } : undefined;
  }

  /** Passes any spaces, and `byte` if it comes next. */
  private skip(byte: number): boolean {
    while (this.at < this.end && this.bytes[this.at] === SPACE) this.at++;
    if (this.at >= this.end || this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  /** The rest of a string, if it is printable and has no escape. */
  private string(repeats: boolean): string | undefined {
    const { bytes, at: start, end } = this;
    let hash = 0;
    let at = start;
    for (; at < end && bytes[at] !== QUOTE; at++) {
      const byte = bytes[at];
      if (byte < SPACE || byte > TILDE || byte === BACKSLASH) return undefined;
      hash = (31 * hash + byte) & (SLOTS - 1);
    }
    if (at === end) return undefined;
    this.at = at + 1;
    if (!repeats) return bytes.toString('latin1', start, at);
    const known = this.known[hash];
    let isKnown = known.length === at - start;
    for (let index = 0; isKnown && index < known.length; index++)
      isKnown = known.charCodeAt(index) === bytes[start + index];
    return isKnown ? known : (this.known[hash] = interned(bytes.toString('latin1', start, at)));
  }

  /** A number up to any exponent, at which the caller then stops. */
  private number(): number | undefined {
    const { bytes, at: start, end } = this;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let digits = 0;
    let point = -1;
    let at = first;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
      else if (bytes[at] === POINT && point < 0) point = at;
      else break;
    }
    const whole = (point < 0 ? at : point) - first;
    const decimals = point < 0 ? 0 : at - point - 1;
    if (whole === 0 || point === at - 1 || (whole > 1 && bytes[first] === ZERO)) return undefined;
    this.at = at;
    if (whole + decimals >= POWERS_OF_TEN.length) return Number(bytes.toString('latin1', start, at));
    return (first > start ? -digits : digits) / POWERS_OF_TEN[decimals];
  }
}

const reader = new FlatReader();

/** What JSON.parse would find of a tick in a record, or undefined if that is needed to tell. */
export function flatTick(record: LogRecord): FlatTick | undefined {
  return reader.read(record);
}
