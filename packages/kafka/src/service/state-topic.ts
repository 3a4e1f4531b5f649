/**
 * The state topic's records. Partition N holds all that is known from partition N of the ticks topic:
 *
 *   key ["position"]             {"version":1,"topic":…,"estimatesTopic":…,"offset":…,"ticksTaken":…, …}
 *   key ["part",SYMBOL,NAME]     the processor's bytes, which carry their own version, as of the last checkpoint
 *   key ["journal",N]            a page of the ticks taken since
 */
import type { Connection } from '../wire/connection.ts';
import { readPartition } from '../wire/fetch.ts';
import type { OutputRecord } from '../wire/writer.ts';
import type { StateUpdate } from './journal.ts';
import type { Position } from './position.ts';
import type { StatePart } from './processor.ts';

const VERSION = 1;

export interface StoredState {
  position?: Position;
  parts: StatePart[];
  pages: string[];
}

const pageKey = (page: number): string => JSON.stringify(['journal', page]);

export function stateRecords(
  position: Position,
  { parts = [], pages = [], first = 0 }: Partial<StateUpdate> = {},
): OutputRecord[] {
  const records = parts.map(({ symbol, part, value }): OutputRecord => ({
    key: JSON.stringify(['part', symbol, part]),
    value: value && Buffer.from(value.buffer, value.byteOffset, value.byteLength),
  }));
  pages.forEach((value, page) => records.push({ key: pageKey(first + page), value }));
  records.push({
    key: JSON.stringify(['position']),
    value: JSON.stringify({ version: VERSION, ...position }),
  });
  return records;
}

/** The state that the latest value of each key makes up. */
export function decodeState(latest: Map<string, Buffer>): StoredState {
  const state: StoredState = { parts: [], pages: [] };
  for (const [key, value] of latest) {
    if (key === '["position"]') {
      const { version, ...position } = JSON.parse(value.toString()) as Position & { version: number };
      if (version !== VERSION)
        throw new Error(`the stored state has version ${version}; this release reads ${VERSION}`);
      state.position = position;
    } else if (key.startsWith('["part",')) {
      const [, symbol, part] = JSON.parse(key) as string[];
      state.parts.push({ symbol, part, value });
    }
  }
  for (let page = 0; page < (state.position?.pages ?? 0); page++) {
    const value = latest.get(pageKey(page));
    if (!value) throw new Error(`the stored state lacks page ${page} of its journal`);
    state.pages.push(value.toString());
  }
  return state;
}

/** Reads a partition to its end. Fence its last writer first, so that no transaction is open in it. */
export async function readState(
  connection: Connection,
  topic: string,
  partition: number,
  signal: AbortSignal,
): Promise<StoredState & { end: number }> {
  const from = await connection.offset(topic, partition, 'start');
  const until = await connection.offset(topic, partition, 'end');
  const latest = new Map<string, Buffer>();
  for await (const { records } of readPartition(connection, { topic, partition, from, until })) {
    signal.throwIfAborted();
    for (const { key, value } of records) {
      // Copied, since a view would keep its whole fetch in memory.
      if (value) latest.set(String(key), Buffer.from(value));
      else latest.delete(String(key));
    }
  }
  return { ...decodeState(latest), end: until };
}
