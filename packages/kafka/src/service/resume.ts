import { quote, UsageError } from '@driftline/schema';
import type { ServiceOptions } from '../options.ts';
import type { Connection } from '../wire/connection.ts';
import { ensureTopic } from '../wire/create-topic.ts';
import { Transactions } from '../wire/transactions.ts';
import { redo } from './journal.ts';
import { pastLosses } from './lost-ticks.ts';
import { groupOffsetsOf, type Position, routedCursorsOf, scannedOf } from './position.ts';
import type { Processor, ServiceListener } from './processor.ts';
import { readState, stateRecords } from './state-topic.ts';
import { topicsOf } from './topics.ts';

const REBUILD = 'To rebuild from the ticks topic, start with a new --group and a new --estimates-topic';

/** One process's hold on one partition, until `signal` ends it. */
export interface Assignment {
  options: ServiceOptions;
  partition: number;
  listener: ServiceListener;
  signal: AbortSignal;
  /** Under `--until-end`, says that all is committed. The partition goes on routing, for others may wait for that. */
  onFinished: () => void;
}

export interface Resumed {
  transactions: Transactions;
  symbols: Set<string>;
  position: Position;
}

/** Takes a partition over: shuts out its last owner, loads its state into `processor`, and finds where to go on. */
export async function resume(
  connection: Connection,
  assignment: Assignment,
  processor: Processor,
): Promise<Resumed> {
  const { options, partition, listener, signal } = assignment;
  const { ticksTopic: topic, estimatesTopic, group } = options;
  const { estimates, state, routed, rejects } = topicsOf(options);
  for (const plan of [estimates, state, routed, rejects])
    await ensureTopic(connection, plan, { least: partition + 1, replicas: options.replicas });

  const transactions = await Transactions.fence(connection, group, partition);
  // Asked before the state is read, so that what a later owner commits meanwhile cannot look like lost state.
  const committed = (await transactions.offsets(topic, [partition])).get(partition);
  const hasOutput = (await connection.offset(estimatesTopic, partition, 'end')) > 0;
  const { position, parts, pages, end } = await readState(connection, state.topic, partition, signal);
  const place = `${topic}/${partition}`;

  if (!position && committed)
    throw new Error(
      `the group ${quote(group)} has read ${place}, but ${state.topic} holds no state for it. ${REBUILD}`,
    );
  if (!position && hasOutput)
    throw new UsageError(
      `${quote(estimatesTopic)} holds estimates that the group ${quote(group)} did not make; give it a new --estimates-topic`,
    );
  if (position && position.estimatesTopic !== estimatesTopic)
    throw new UsageError(
      `--estimates-topic was ${quote(position.estimatesTopic)} and is now ${quote(estimatesTopic)}. ${REBUILD}`,
    );
  if (position && position.topic !== topic)
    throw new UsageError(`--ticks-topic was ${quote(position.topic)} and is now ${quote(topic)}. ${REBUILD}`);
  const next = position
    ? await pastLosses(connection, assignment, position)
    : { topic, estimatesTopic, offset: await connection.offset(topic, partition, 'start'), ticksTaken: 0 };
  for (const [name, offset] of [
    [topic, scannedOf(next)],
    [routed.topic, routedCursorsOf(next).offset],
  ] as const)
    if (offset > (await connection.offset(name, partition, 'end')))
      throw new Error(
        `${name}/${partition} ends before the stored offset ${offset}: it was truncated or made anew. ${REBUILD}`,
      );
  try {
    processor.load(parts);
  } catch (error) {
    (error as Error).message += `. ${REBUILD}`;
    throw error;
  }

  if (position && committed && committed.offset !== position.offset && !committed.metadata)
    listener.warn(
      `the group's offset for ${place} was reset to ${committed.offset}, but the stored position rules: ` +
        `reading goes on from ${position.offset}. ${REBUILD}`,
    );
  // Stored before any work: it shows which ticks expire unread, and that the estimates which follow are ours.
  const read = { topic: state.topic, end };
  await transactions.commit([[state.topic, stateRecords(next)]], groupOffsetsOf(next, routed.topic), read);
  const symbols = new Set([...parts.map(({ symbol }) => symbol), ...(await redo(pages, processor, topic))]);
  return { transactions, symbols, position: next };
}
