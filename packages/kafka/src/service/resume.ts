import { quote, UsageError } from '@driftline/schema';
import type { Connection } from '../wire/connection.ts';
import type { ServiceOptions } from '../options.ts';
import { ensureTopic } from '../wire/create-topic.ts';
import { findLoss, reportLoss } from './lost-ticks.ts';
import { topicsOf } from './topics.ts';
import type { Processor, ServiceListener } from './processor.ts';
import { type Position, readState, stateRecords } from './state-topic.ts';
import { Transactions } from '../wire/transactions.ts';

const REBUILD = 'To rebuild from the ticks topic, start with a new --group and a new --estimates-topic';

/** One process's hold on one partition, until `signal` ends it. */
export interface Assignment {
  options: ServiceOptions;
  partition: number;
  listener: ServiceListener;
  signal: AbortSignal;
}

export interface Resumed {
  transactions: Transactions;
  symbols: Set<string>;
  position: Position;
  /** Where the partition's committed ticks ended. */
  end: number;
}

/** Takes a partition over: shuts out its last owner, loads its state into `processor`, and finds where to go on. */
export async function resume(
  connection: Connection,
  assignment: Assignment,
  processor: Processor,
): Promise<Resumed> {
  const { options, partition, signal } = assignment;
  const { ticksTopic: topic, estimatesTopic, group } = options;
  const { estimates, state, rejects } = topicsOf(options);
  for (const plan of [estimates, state, rejects])
    await ensureTopic(connection, plan, { least: partition + 1 });

  const transactions = await Transactions.fence(connection, group, partition);
  // Asked before the state is read, so that what a later owner commits meanwhile cannot look like lost state.
  const hasRun = await transactions.hasOffset(topic);
  const hasOutput = (await connection.offset(estimatesTopic, partition, 'end')) > 0;
  const start = await connection.offset(topic, partition, 'start');
  const { position, parts } = await readState(connection, state.topic, partition, signal);
  const place = `${topic}/${partition}`;

  if (!position && hasRun)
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
  const lost = position && (await findLoss(connection, partition, position, start));
  if (position && !lost && position.offset > (await connection.offset(topic, partition, 'end')))
    throw new Error(
      `${place} ends before the stored offset ${position.offset}: it was truncated or made anew. ${REBUILD}`,
    );
  try {
    processor.load(parts);
  } catch (error) {
    (error as Error).message += `. ${REBUILD}`;
    throw error;
  }

  if (lost) reportLoss(assignment, lost.loss);
  const offset = lost?.offset ?? start;
  const next = position && !lost ? position : { topic, estimatesTopic, offset, ticksTaken: 0 };
  // Stored before any work: it shows which ticks expire unread, and that the estimates which follow are ours.
  if (next !== position) await transactions.commit([[state.topic, stateRecords(next, [])]], next);
  return {
    transactions,
    symbols: new Set(parts.map(({ symbol }) => symbol)),
    position: next,
    end: await connection.offset(topic, partition, 'stable'),
  };
}
