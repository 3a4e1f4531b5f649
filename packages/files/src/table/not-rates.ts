// What marks a column of numbers as something other than a rate. The rules hold in any language. Their limits are
// rules of thumb, not estimates: series.test.ts has the kinds of table that they must tell apart.
import { named, wordsOf } from './names.ts';
import { known, meanGap, medianSize, nearlyAlways, type NumberColumn } from './number-columns.ts';
import { mostly } from './sample.ts';

/** Rates in percent stay below this, and bond and futures prices above it. */
const HIGHEST_PERCENT = 30;

/** Limits on `relativeMove`, from the smallest. */
const MOVE = {
  /** Above it, a column whose moves undo each other scatters as a day's volume does. */
  scattering: 0.025,
  /** Below it, a column is a rate though its title mentions a quantity. */
  calm: 0.03,
  /** Below it, whole numbers in the thousands may be a distressed borrower's spread. */
  wandering: 0.04,
  /** Above it, a short stretch of whole numbers that looks erratic is so. */
  erratic: 0.05,
  /** Above it, a column swings as turnover does. */
  swinging: 0.1,
  /** Above these, whole numbers are counts: beside a quote with decimals, and alone. */
  countBeside: 0.15,
  countAlone: 0.2,
};
/** The values from which serial correlation can be judged. */
const LONG_SAMPLE = 30;
/** Spreads in basis points: few pass the first, and none the second. */
const SPREAD = { wide: 1000, widest: 3000 };

const says = (kind: Parameters<typeof named>[0], { name, captions }: NumberColumn): boolean =>
  [name, ...captions].some((text) => named(kind, text));

/** Whether its name or unit calls it a rate, which outweighs values that only suggest otherwise. */
export function isCalledRate(column: NumberColumn): boolean {
  return says('rate', column) || [column.name, ...column.captions].some((text) => text.includes('%'));
}

/** Whether its name or unit calls it a rate or a spread. */
export function isCalledRateOrSpread(column: NumberColumn): boolean {
  return isCalledRate(column) || says('spread', column);
}

/** Its typical move as a share of its level. Rates stay within a few percent, while counts and turnover jump about. */
const relativeMove = ({ moves, level }: NumberColumn): number => medianSize(moves) / level;

/** Whether a value says little of the next. Von Neumann's ratio is 2 for independent values, and near 0 for a rate. */
function isErratic({ values, moves }: NumberColumn): boolean {
  const meanSquare = (some: number[]): number =>
    some.reduce((sum, value) => sum + value ** 2, 0) / some.length;
  const present = known(values);
  const mean = present.reduce((sum, value) => sum + value, 0) / present.length;
  return meanSquare(known(moves)) > meanSquare(present.map((value) => value - mean));
}

/** Whether each move tends to undo the last. */
function reverts(column: NumberColumn): boolean {
  const moves = known(column.moves);
  const covariance = (lag: number): number =>
    moves.reduce((sum, move, at) => sum + move * (moves[at - lag] ?? 0), 0);
  return moves.length >= LONG_SAMPLE && covariance(1) < -0.15 * covariance(0);
}

/** Whether it scatters widely about a level, as a day's volume does. */
const scatters = (column: NumberColumn): boolean => relativeMove(column) > MOVE.scattering && reverts(column);

/** In basis points, policy rates are round. */
const isRound = ({ values, level }: NumberColumn): boolean =>
  level >= 25 && known(values).every((value) => value % 5 === 0);

export function looksLikePercent({ whole, level }: NumberColumn): boolean {
  return !whole && level < HIGHEST_PERCENT;
}

/** Whether it could be a rate in percent, and not the change of a price. */
export function looksLikeYield(column: NumberColumn): boolean {
  const isChange = column.judged && isErratic(column) && column.values.some((value) => value < 0);
  return looksLikePercent(column) && !isChange;
}

/** By its name, title or unit. A title that only mentions a quantity, as in "weighted by volume", yields to the values. */
export function isNamedOtherwise(column: NumberColumn): boolean {
  if (says('notRate', column)) return true;
  const mentions = [column.name, ...column.captions].filter((text) => named('quantity', text));
  if (mentions.length === 0) return false;
  const inPassing = mentions.every((text) => wordsOf(text).split(' ').length > 2);
  const isCalm = column.judged && (relativeMove(column) < MOVE.calm || medianSize(column.moves) < 0.02);
  return !(inPassing && looksLikePercent(column) && (isCalm || isCalledRate(column)));
}

/** Whole numbers that count steadily, repeat a part of the date, or jump about as no rate in basis points does. */
export function isCount(column: NumberColumn, times: number[]): boolean {
  if (!isPlainWhole(column)) return false;
  const { values, level } = column;
  const parts = [
    (date: Date) => date.getUTCMonth() + 1,
    (date: Date) => date.getUTCDate(),
    (date: Date) => date.getUTCHours(),
  ];
  const countsSteadily =
    Math.max(shareOfMoves(column, 1), shareOfMoves(column, -1)) > 0.9 && !isRound(column);
  const repeatsDate =
    column.meanMove > 0 &&
    parts.some((part) => nearlyAlways(values, times, (value, time) => value === part(new Date(time)), 0));
  const jumpsAbout = level >= 20 && relativeMove(column) > MOVE.countAlone && isErratic(column);
  return countsSteadily || repeatsDate || jumpsAbout;
}

/** Beside a quote with decimals, whole numbers are a rate only if they wander like a spread or step like a policy rate. */
export function isCountOrCodeBeside(column: NumberColumn, rate: NumberColumn): boolean {
  if (!isPlainWhole(column) || rate.whole || !rate.judged) return false;
  const values = known(column.values);
  if (values.some((value) => value < 0)) return false;
  // A step of one is large for a narrow spread, and a short stretch of any rate may look erratic.
  const jumpsAbout =
    relativeMove(column) > MOVE.countBeside ||
    (isErratic(column) && (relativeMove(column) > MOVE.erratic || values.length >= LONG_SAMPLE));
  if (jumpsAbout || scatters(column)) return true;
  if (isRound(column)) return false;
  if (column.level > 100) return shareOfMoves(column, 0) > 0.85;
  return column.meanMove === 0 && (shareOfMoves(rate, 0) < 0.9 || !looksLikePercent(rate));
}

/** A policy rate on hold at a whole percent differs from a code only in that a market rate stays near it. */
export function isPolicyRateBeside(column: NumberColumn, rate: NumberColumn): boolean {
  return (
    column.meanMove === 0 &&
    !rate.whole &&
    meanGap(column.values, rate.values) < Math.max(1.5, rate.level / 10)
  );
}

function isPlainWhole(column: NumberColumn): boolean {
  return column.whole && column.judged && !isCalledRateOrSpread(column);
}

/** The share of its moves that are up (1), down (−1) or none (0). */
function shareOfMoves({ moves }: NumberColumn, sign: number): number {
  return moves.filter((move) => Math.sign(move) === sign).length / known(moves).length;
}

/** Turnover and the like: beside a rate in percent, it is in the thousands, or it swings far more for its size. */
export function isAmountBeside(column: NumberColumn, rate: NumberColumn): boolean {
  const { level, values } = column;
  // Overnight rates of a few percent scatter as much, as China's do.
  if (!column.judged || !looksLikePercent(rate) || !(level >= 4)) return false;
  const isWilder = column.meanMove > 4 * rate.meanMove;
  const swings = (): boolean =>
    (relativeMove(column) > MOVE.swinging && (level > HIGHEST_PERCENT || isErratic(column))) ||
    (level > 3 * rate.level && scatters(column));
  // The spread of a distressed borrower also passes 1,000, but wanders in whole basis points.
  const wanders =
    column.whole &&
    level < SPREAD.widest &&
    relativeMove(column) > 0 &&
    relativeMove(column) < MOVE.wandering &&
    !reverts(column);
  return (
    ((level >= SPREAD.wide && !wanders) || (isWilder && swings())) &&
    known(values).every((value) => value >= 0) &&
    !isCalledRateOrSpread(column)
  );
}

/** Whether its values are another column's moves. In any unit they have their signs, which tells only if both occur. */
export function isChangeOf({ values }: NumberColumn, { moves }: NumberColumn): boolean {
  const follows = (value: number, move: number): boolean =>
    value === 0 || Math.sign(value) === Math.sign(move);
  if (!nearlyAlways(values, moves, follows)) return false;
  const changes = values.flatMap((value, row) =>
    value && !Number.isNaN(moves[row]) ? { value, move: moves[row] } : [],
  );
  const agreeing = changes.filter(({ value, move }) => follows(value, move));
  if (agreeing.length < Math.max(2, 0.9 * changes.length)) return false;
  const rises = agreeing.filter(({ value }) => value > 0).length;
  return (
    Math.min(rises, agreeing.length - rises) >= 2 ||
    [1, 100].some((unit) => agreeing.every(({ value, move }) => Math.abs(value / move / unit - 1) < 0.05))
  );
}

/** A price falls when its yield rises. One near par, or an index, also hardly moves for its size. */
export function isPriceBeside(column: NumberColumn, rate: NumberColumn): boolean {
  const { level, meanMove, moves } = column;
  if (!column.judged || !(level > HIGHEST_PERCENT && level > 3 * rate.level)) return false;
  // Credit spreads also widen when yields fall.
  if (column.whole || says('spread', column)) return false;
  const changes = (some: number[]): number[] => some.map((move) => move || NaN);
  if (nearlyAlways(changes(moves), changes(rate.moves), (own, other) => own * other < 0)) return true;
  const isNearPar = level > 70 && level < 170 && meanMove < 0.007 * level;
  const isOnHold = medianSize(moves) === 0 && level !== 100;
  return isNearPar && !isOnHold && looksLikePercent(rate) && !isCalledRate(column);
}

/** Vendors also call rates "USGG10YR Index" and "PX_LAST", so such a name counts only near 100, or if it only rises. */
export function isNamedPrice({ name, values, moves }: NumberColumn): boolean {
  const directions = new Set(known(moves).map(Math.sign));
  return (
    named('maybePrice', name) && (mostly(known(values), (value) => value >= 50) || directions.size === 1)
  );
}

/** Whether it could be 100 minus a rate in percent. */
export function looksLikeFutures({ whole, values }: NumberColumn): boolean {
  const present = known(values);
  return !whole && present.length > 0 && present.every((value) => value > 80 && value < 101.5);
}
