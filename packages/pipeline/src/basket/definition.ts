import type { Basket } from '@driftline/rates';
import { names, numeric, option, quote, tenorOf, tickLimits, UsageError } from '@driftline/schema';
import * as z from 'zod';

export const MOST_MEMBERS = 200;
/** So that a sum of the largest rates, and its fourth power, stay far from overflow. */
const LARGEST_WEIGHT = 1e12;

export const basketOptions = {
  basket: option(names.default([]), {
    value: 'NAME=A:1,B:-1',
    help: "a further symbol: a weighted sum of others, the mean of NAME=A,B, or the mean of all a file's series",
    repeatable: true,
  }),
  grace: option(numeric(z.int('expected a whole number of steps').min(2).max(1000)).optional(), {
    value: 'N',
    help: 'the steps for which a silent member may hold a basket back (default: 10 fixings, or 30 steps of quotes)',
  }),
};

/** By name: the members of a mean, or each member's weight. */
export type BasketOptions = Record<string, string[] | Record<string, number>>;

/** What a look ahead in the input has found of its symbols. */
export type KnownSeries = ReadonlyMap<string, { first: number; label?: string }>;

/** Plain JSON. */
export interface Definition extends Basket {
  /** The time of each member's first tick. With them a basket starts at the earliest, and otherwise when all have. */
  starts?: number[];
}

/** Whether two definitions, either of which may have been stored or forwarded, are one. */
export function isSameDefinition(a?: Definition, b?: Definition): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** A basket as it was asked for. Without members, it has all the input's series. */
export interface Asked {
  name: string;
  members?: string[];
  weights?: number[];
}

export const refusal = (name: string, problem: string): UsageError =>
  new UsageError(`basket ${quote(name)}: ${problem}`);

const basketsSchema = z.record(z.string(), z.union([z.array(z.string()), z.record(z.string(), z.number())]));

/** `NAME`, `NAME=A,B` or `NAME=A:1,B:-1`. A member's name may hold colons, so its weight follows the last. */
function parseFlag(text: string): Asked {
  const [name, list] = text.split(/=(.*)/s).map((part) => part.trim());
  if (list === undefined) return { name };
  const terms = list.split(',').map((term) => {
    const [, member, weight] = /^(.*):\s*([-+]?[\d.]+(?:e[-+]?\d+)?)$/is.exec(term.trim()) ?? [];
    return { member: (member ?? term).trim(), weight: weight === undefined ? undefined : Number(weight) };
  });
  const weights = terms.flatMap(({ weight }) => weight ?? []);
  const bare = terms.find(({ weight }) => weight === undefined);
  if (bare && weights.length > 0)
    throw refusal(
      name,
      `${quote(bare.member)} has no weight; give every member one, as in A:1,B:-0.5, or none`,
    );
  return { name, members: terms.map(({ member }) => member), weights: bare ? undefined : weights };
}

/** The baskets of the `basket` and `baskets` options. One in the first replaces its namesake in the second. */
export function askedBaskets({ basket, baskets = {} }: { basket?: unknown; baskets?: unknown }): Asked[] {
  const { data, error } = basketsSchema.safeParse(baskets);
  if (!data)
    throw new UsageError(
      `${['baskets', ...error.issues[0].path.map(String)].join('.')}: expected a list of members, or each member's weight as a number`,
    );
  const flagged = basketOptions.basket.safeParse(basket).data?.map(parseFlag);
  if (!flagged) throw new UsageError('--basket: expected NAME=A:1,B:-1, or a list of such');
  const twice = flagged.find(({ name }, at) => flagged.findIndex((other) => other.name === name) < at);
  if (twice) throw refusal(twice.name, 'it is defined twice');
  const filed = Object.entries(data).map(([name, terms]): Asked =>
    Array.isArray(terms)
      ? { name, members: terms }
      : { name, members: Object.keys(terms), weights: Object.values(terms) },
  );
  return [...filed.filter(({ name }) => !flagged.some((other) => other.name === name)), ...flagged];
}

/** A member as the input spells it. */
function spelling(basket: string, member: string, series: KnownSeries): string {
  const symbols = [...series.keys()];
  const alike = symbols.filter((symbol) => symbol.toLowerCase() === member.toLowerCase());
  if (series.has(member) || alike.length === 1) return series.has(member) ? member : alike[0];
  const listed = symbols.slice(0, 20).map(quote).join(', ') + (symbols.length > 20 ? ', …' : '');
  throw refusal(basket, `there is no series ${quote(member)}; the series are ${listed}`);
}

/** Validates what was asked for. `givenTenor` is a member's own option, in years. */
export function define(
  asked: Asked[],
  { series, givenTenor }: { series?: KnownSeries; givenTenor: (symbol: string) => number | undefined },
): Map<string, Definition> {
  const defineOne = ({ name, members: named, weights }: Asked): Definition => {
    const check = (isFault: boolean | undefined, problem: string): void => {
      if (isFault) throw refusal(name, problem);
    };
    check(
      !name || name.length > tickLimits.symbolLength,
      `a name has 1 to ${tickLimits.symbolLength} characters`,
    );
    check(!named && !series, `only a file has "all its series"; name the members, as in ${name}=A,B`);
    check(series?.has(name), 'a series already has that name');
    const given = named ?? [...(series as KnownSeries).keys()];
    check(given.length > MOST_MEMBERS, `it has ${given.length} members; the limit is ${MOST_MEMBERS}`);
    check(given.length === 0 || given.includes(''), 'expected members, as in NAME=A:1,B:-1');
    for (const member of given) {
      check(member === name, 'it has the name of one of its members');
      check(
        asked.some((other) => other.name === member),
        `${quote(member)} is a basket; list its members instead`,
      );
    }
    const members = given.map((member) => (series ? spelling(name, member, series) : member));
    members.forEach((member, at) => check(members.indexOf(member) < at, `${quote(member)} is listed twice`));
    weights?.forEach((weight, at) =>
      check(
        !(Math.abs(weight) <= LARGEST_WEIGHT),
        `the weight of ${quote(members[at])} is no number within ±${LARGEST_WEIGHT}`,
      ),
    );
    check(
      weights?.every((weight) => weight === 0),
      'every weight is zero',
    );
    return {
      members,
      weights: weights ?? members.map(() => 1 / members.length),
      tenors: members.map(
        (member) =>
          givenTenor(member) ?? tenorOf(member) ?? tenorOf(series?.get(member)?.label ?? '') ?? null,
      ),
      starts: named ? undefined : members.map((member) => series?.get(member)?.first as number),
    };
  };
  return new Map(asked.map((each) => [each.name, defineOne(each)]));
}

export function checkUnits(
  name: string,
  { members }: Definition,
  unitOf: (member: string) => string | undefined,
): void {
  const odd = members.find((member) => unitOf(member) !== unitOf(members[0]));
  const stated = (member: string): string => `${quote(member)} is in ${unitOf(member) ?? 'no stated unit'}`;
  if (odd !== undefined) throw refusal(name, `${stated(members[0])}, but ${stated(odd)}`);
}
