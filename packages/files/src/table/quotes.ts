// Several columns that quote one rate: the bid and ask give their mid, and a bar gives its close.
import { isUnnamed, wordsOf } from './names.ts';
import { isCalledRate } from './not-rates.ts';
import { meanGap, nearlyAlways, type NumberColumn } from './number-columns.ts';
import { best } from './sample.ts';

export interface Quote {
  name: string;
  /** The column that stands for it, or its bid. */
  main: NumberColumn;
  ask?: NumberColumn;
  /** Every column that belongs to it. */
  fields: NumberColumn[];
}

/** The quotes among the columns, by their names or else by their values, and the columns that are rates of their own. */
export function findQuotes(
  columns: NumberColumn[],
  intraday: boolean,
): { quotes: Quote[]; others: NumberColumn[] } {
  const found: Quote[] = [];
  let others = columns;
  for (const find of [namedQuotes, translatedSides, bars, closeSides]) {
    found.push(...find(others, intraday));
    const used = new Set(found.flatMap(({ fields }) => fields));
    others = others.filter((column) => !used.has(column));
  }
  const quotes = found.filter((quote, at) => !isDeeperLevel(quote, found[at - 1]));
  return { quotes, others: others.filter((column) => quotes.length !== 1 || !describes(column, quotes[0])) };
}

/** The fields of a quote that can stand for it, best first. */
const STANDING = ['rate', 'yield', 'close', 'settle', 'mid', 'bid', 'last', 'price', 'adj close'];
const FIELD = '(adj close|open|high|low|close|settle|last|mid|bid|ask|offer)';
const MEASURE = '(?:price|px|yield|yld|rate)';
const FIELD_LAST = new RegExp(`^(?:(.*?) )??${FIELD}(?: ?${MEASURE})?$`);
const FIELD_FIRST = new RegExp(`^${FIELD} (.*)$`);

/** `US2Y Bid` and `US2Y Ask` are one quote, named `US2Y`. */
function namedQuotes(columns: NumberColumn[]): Quote[] {
  const subjects = new Map<string, Map<string, NumberColumn>>();
  for (const one of columns) {
    const words = wordsOf(one.name);
    const [last, first] = [FIELD_LAST.exec(words), FIELD_FIRST.exec(words)];
    const field = last?.[2] ?? first?.[1] ?? (STANDING.includes(words) ? words : undefined);
    if (field === undefined) continue;
    const subject = (last ? (last[1] ?? '') : (first?.[2] ?? '')).replace(/^px$/, '');
    const fields = subjects.get(subject) ?? new Map<string, NumberColumn>();
    subjects.set(subject, fields);
    const key = field === 'offer' ? 'ask' : field;
    if (!fields.has(key)) fields.set(key, one);
  }

  return [...subjects].flatMap(([subject, fields]) => {
    const field = STANDING.find((name) => fields.has(name) && (name !== 'bid' || fields.has('ask')));
    const main = field && fields.get(field);
    if (!main || fields.size < 2) return [];
    if (field !== 'yield') fields.delete('yield');
    const own = main.name
      .replace(new RegExp(`[ _.:-]*${field}(?:[ _.:-]*${MEASURE})?[ _.:-]*`, 'i'), ' ')
      .trim();
    const ask = field === 'bid' ? fields.get('ask') : undefined;
    return { name: subject ? own : ask ? 'mid' : main.name, main, ask, fields: [...fields.values()] };
  });
}

const atLeast = (a: NumberColumn, b: NumberColumn): boolean =>
  nearlyAlways(a.values, b.values, (x, y) => x >= y, 0.02);

/** Names with different numbers are tenors. */
function areTenors(...pair: [NumberColumn, NumberColumn]): boolean {
  const [first, second] = pair.map(({ name }) => (isUnnamed(name) ? '' : name.replace(/\D/g, '')));
  return first !== second;
}

/** Bars in any language: a high and a low next to each other, with an open and a close that lie between them. */
function bars(columns: NumberColumn[]): Quote[] {
  const found: Quote[] = [];
  for (let at = 0; at + 1 < columns.length; at++) {
    const pair = columns.slice(at, at + 2);
    if (areTenors(pair[0], pair[1])) continue;
    const [high, low] = atLeast(pair[0], pair[1]) ? pair : pair.toReversed();
    const inside = columns
      .slice(Math.max(0, at - 3), at + 5)
      .filter((column) => !pair.includes(column) && atLeast(high, column) && atLeast(column, low));
    const close = closeAmong(inside, high, low);
    if (!close) continue;
    found.push({ name: close.name, main: close, fields: [...pair, ...inside] });
    at += 2;
  }
  return found;
}

/** A bar opens where the one before closed, which rates that merely lie in one another's range do not. */
function closeAmong(inside: NumberColumn[], high: NumberColumn, low: NumberColumn): NumberColumn | undefined {
  const gap = (open: NumberColumn, close: NumberColumn): number =>
    meanGap(
      open.values,
      close.values.map((value, row) => value - close.moves[row]),
    );
  const pairs = inside.flatMap((open) =>
    inside.filter((close) => close !== open).map((close) => [open, close]),
  );
  const [open, close = inside[0]] = best(pairs, ([open, close]) => [-gap(open, close)]) ?? [];
  if (!close) return undefined;
  /** How far the open is from the last close, where 1 is what two rates of the same moment would give. */
  const jump = open ? gap(open, close) / Math.min(gap(close, open), close.meanMove) : 1;
  const isCorridor = meanGap(high.moves, low.moves) < close.meanMove / 10;
  if (jump < 0.5 && !isCorridor) return close;

  // The gaps between the rates of a curve drift. A close falls anywhere in its bar, unless the bar is a fixed band.
  const driftsFrom = (edge: NumberColumn): boolean => {
    const change = meanGap(edge.moves, close.moves) / meanGap(edge.values, close.values);
    return change > 1e-6 && change < 0.4;
  };
  if ([high, low].some(driftsFrom)) return undefined;
  const movesAlike = ({ meanMove }: NumberColumn): boolean =>
    meanMove < 2 * close.meanMove && 2 * meanMove > close.meanMove;
  // A random walk ends in the middle of its range on average, and that range is about twice its move.
  const place = meanGap(close.values, low.values) / meanGap(high.values, low.values);
  if (!(place > 0.2 && place < 0.8 && [high, low].every(movesAlike))) return undefined;
  const range = meanGap(high.values, low.values) / close.meanMove;
  if (jump < 0.75 && range < 8) return close;

  // Bars of few trades show no such order, so it takes a narrow range and the usual places.
  const follows = ({ moves }: NumberColumn): boolean => meanGap(moves, close.moves) < 0.75 * close.meanMove;
  if (!(range < (open ? 2.5 : 1) && [high, low].every(follows))) return undefined;
  const [before, after] = [
    inside.find(({ column }) => column < low.column),
    inside.findLast(({ column }) => column > low.column),
  ];
  return high.column < low.column ? (after ?? before) : after && before;
}

/** Daily bids and asks look like two related rates, so they are told by their words. */
const SIDES = [
  'geld geldkurs bied achat compra acquisto denaro köp kjøp køb osto kupno kupna alış покупка 买入 買気配 매수',
  'brief briefkurs laat vente venta venda vendita lettera sälj salg myynti sprzedaż sprzedaży satış продажа 卖出 売気配 매도',
].map((words) => new Set(words.split(' ')));

/** A bid and an ask in another language, with names that are otherwise the same. */
function translatedSides(columns: NumberColumn[]): Quote[] {
  const [bids, asks] = SIDES.map((side) => {
    const bySubject = new Map<string, NumberColumn>();
    for (const column of columns) {
      const words = column.name.split(/[ _:()-]+/).filter(Boolean);
      const others = words.filter((word) => !side.has(word.toLowerCase()));
      if (others.length < words.length) bySubject.set(others.join(' '), column);
    }
    return bySubject;
  });
  return [...bids].flatMap(([subject, main]) => {
    const ask = asks.get(subject);
    return ask ? { name: subject || 'mid', main, ask, fields: [main, ask] } : [];
  });
}

/** Just two columns that keep close together and never cross are a bid and an ask, if they are intraday or have no names. */
function closeSides(columns: NumberColumn[], intraday: boolean): Quote[] {
  if (columns.length !== 2) return [];
  const [main, ask] = columns;
  const gap = meanGap(main.values, ask.values);
  // Two overnight fixings keep as close, but each moves by itself.
  const isQuote = columns.every(({ name }) => isUnnamed(name))
    ? gap < Math.max(main.level / 100, main.meanMove) &&
      (intraday || meanGap(main.moves, ask.moves) < main.meanMove / 2)
    : intraday &&
      main.values.length >= 30 &&
      gap < Math.max(main.level / 200, 0.01) &&
      nearlyAlways(main.values, ask.values, (bid, offer) => bid !== offer) &&
      !areTenors(main, ask);
  return isQuote && (atLeast(main, ask) || atLeast(ask, main))
    ? [{ name: 'mid', main, ask, fields: columns }]
    : [];
}

/** In an order book, each level's bid and ask enclose those of the level before. */
function isDeeperLevel({ main, ask }: Quote, inner: Quote | undefined): boolean {
  if (!ask || !inner?.ask) return false;
  const [low, high] = [inner.main, inner.ask];
  const sameWords = main.name.replace(/\d/g, '') === low.name.replace(/\d/g, '');
  return sameWords && atLeast(low, main) && atLeast(high, low) && atLeast(ask, high);
}

/** Beside a quote: its sizes, its spread or range, and prices that shadow it, such as an average. */
function describes(column: NumberColumn, { name, main }: Quote): boolean {
  if (!column.judged || isCalledRate(column)) return false;
  // A table that names what it quotes may well hold other rates.
  const isOnlySubject = name === 'mid' || name === main.name;
  const isOfQuote = isOnlySubject || column.name.includes(name) || /bid|ask|offer/i.test(column.name);
  if (column.whole && !main.whole) return isOfQuote;
  return (
    isOnlySubject &&
    (column.level < main.level / 20 || meanGap(column.values, main.values) < 2 * main.meanMove)
  );
}
