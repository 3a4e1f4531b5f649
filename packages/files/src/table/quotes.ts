// Several columns that quote one rate: the bid and ask give their mid, and a bar gives its close.
import { findBars } from './bars.ts';
import { areTenors, isUnnamed, wordsOf } from './names.ts';
import { isCalledRate } from './not-rates.ts';
import { atLeast, meanGap, nearlyAlways, type NumberColumn } from './number-columns.ts';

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
  for (const find of [namedQuotes, translatedSides, barQuotes, closeSides]) {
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

function barQuotes(columns: NumberColumn[]): Quote[] {
  return findBars(columns).map(({ close, fields }) => ({ name: close.name, main: close, fields }));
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
      !areTenors(main.name, ask.name);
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
