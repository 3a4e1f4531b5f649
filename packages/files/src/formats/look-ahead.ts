import { setTimeout } from 'node:timers/promises';

/** The first items of a stream, and the stream of those after them. */
export interface LookedAhead<Item> {
  head: Item[];
  /** Undefined if the head is all there is. */
  rest?: AsyncIterable<Item>;
}

export interface Timeout<Item> {
  /** From the first item. */
  milliseconds: number;
  /** Whether the head will do once that time is up. */
  usable: (head: Item[]) => boolean;
}

/** Reads items until their sizes reach `enough`, or the stream ends, or `timeout` passes. */
export async function lookAhead<Item>(
  items: AsyncIterable<Item>,
  sizeOf: (item: Item) => number,
  enough: number,
  timeout?: Timeout<Item>,
): Promise<LookedAhead<Item>> {
  const iterator = items[Symbol.asyncIterator]();
  const head: Item[] = [];
  let timeUp: Promise<undefined> | undefined;
  let pending: Promise<IteratorResult<Item>> | undefined;

  for (let size = 0; size < enough;) {
    pending = iterator.next();
    if (timeUp && !(await Promise.race([timeUp, pending])) && timeout?.usable(head)) break;
    const next = await pending;
    if (next.done) return { head };
    pending = undefined;
    head.push(next.value);
    size += sizeOf(next.value);
    if (timeout) timeUp ??= setTimeout(timeout.milliseconds, undefined, { ref: false });
  }

  async function* rest(): AsyncGenerator<Item> {
    for (let next = await (pending ?? iterator.next()); !next.done; next = await iterator.next())
      yield next.value;
  }
  return { head, rest: rest() };
}

/** The whole stream again. */
export async function* rejoin<Item>({ head, rest }: LookedAhead<Item>): AsyncGenerator<Item> {
  yield* head;
  if (rest) yield* rest;
}

/** The same stream with each item converted, and then the items that `end` gives. */
export function mapStream<From, To>(
  { head, rest }: LookedAhead<From>,
  convert: (item: From) => To,
  end: () => To[] = () => [],
): LookedAhead<To> {
  async function* later(items: AsyncIterable<From>): AsyncGenerator<To> {
    for await (const item of items) yield convert(item);
    yield* end();
  }
  const first = head.map(convert);
  return rest ? { head: first, rest: later(rest) } : { head: [...first, ...end()] };
}
