// The classic group protocol, for the assignment alone. kafkajs's consumer finds its own way to the brokers, and leaves
// the group whenever the coordinator moves.
import kafkajs from 'kafkajs';
import type { Connection } from './connection.ts';
import { delay } from './delay.ts';
import { isUnanswered, rootCause } from './failures.ts';

const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;
/** How often the group's leader looks for added partitions, in ms. */
const REDISCOVER = 10_000;

export interface GroupOptions {
  group: string;
  /** The topic whose partitions are dealt out. */
  topic: string;
  /** The others that the group commits offsets for. Unless a member subscribes to a topic, its offsets expire. */
  alsoRead: string[];
  sessionTimeout: number;
}

/** One member of a consumer group. */
class Member {
  private readonly identity: { groupId: string; memberId: string };
  private generationId = -1;
  /** How many partitions this member dealt out, if it is the leader. */
  private dealt?: number;

  constructor(
    private readonly connection: Connection,
    private readonly options: GroupOptions,
  ) {
    this.identity = { groupId: options.group, memberId: '' };
  }

  /** Waits for the other members, and gives this one's partitions. */
  async join(): Promise<number[]> {
    const { connection, identity } = this;
    const { group, topic, alsoRead, sessionTimeout } = this.options;
    const topics = [topic, ...alsoRead];
    const metadata = MemberMetadata.encode({ version: 0, topics, userData: Buffer.alloc(0) });
    const terms = {
      sessionTimeout,
      rebalanceTimeout: 2 * sessionTimeout,
      groupProtocols: [{ name: 'RoundRobinAssigner', metadata }],
    };
    const { generationId, leaderId, memberId, members } = await connection.request(
      { group },
      (broker) => broker.joinGroup({ ...identity, ...terms }),
      { slow: true },
    );
    [identity.memberId, this.generationId] = [memberId, generationId];

    const partitions = memberId === leaderId ? await connection.partitions(topic) : undefined;
    this.dealt = partitions?.length;
    const ids = members.map((member) => member.memberId).sort(); // none, for a follower
    const groupAssignment = ids.map((id, index) => ({
      memberId: id,
      memberAssignment: MemberAssignment.encode({
        version: 0,
        assignment: { [topic]: partitions?.filter((partition) => partition % ids.length === index) ?? [] },
        userData: Buffer.alloc(0),
      }),
    }));
    const { memberAssignment } = await connection.request(
      { group },
      (broker) => broker.syncGroup({ ...identity, generationId, groupAssignment }),
      { slow: true },
    );
    return MemberAssignment.decode(memberAssignment)?.assignment[topic] ?? [];
  }

  /** For a member that the coordinator has dropped: it joins again as a new one. */
  forgetId(): void {
    this.identity.memberId = '';
  }

  async heartbeat(): Promise<void> {
    const request = { ...this.identity, groupGenerationId: this.generationId };
    await this.connection.request({ group: this.options.group }, (broker) => broker.heartbeat(request));
  }

  async seesNewPartitions(): Promise<boolean> {
    const { connection, dealt, options } = this;
    return dealt !== undefined && (await connection.partitions(options.topic)).length !== dealt;
  }

  /** Spares the others the wait for its session to lapse. */
  async leave(): Promise<void> {
    await this.connection.request(
      { group: this.options.group },
      (broker) => broker.leaveGroup(this.identity),
      {
        retry: (error) => !isUnanswered(error),
      },
    );
  }
}

/**
 * Stays in the consumer group until the signal, and reports each assignment. It throws when the coordinator has been
 * silent for so long that the partitions may have gone to others. A process that was only too busy to heartbeat joins
 * again and keeps working, since starting afresh would bring it to the same work.
 */
export async function stayInGroup(
  connection: Connection,
  options: GroupOptions,
  onAssigned: (partitions: number[]) => void,
  signal: AbortSignal,
): Promise<void> {
  const { sessionTimeout } = options;
  const member = new Member(connection, options);
  const interval = Math.min(sessionTimeout / 6, 1000);
  // In ms, counted down by a timer, which stands still while this process is busy.
  let lease = Infinity;
  const countdown = setInterval(() => {
    if ((lease -= interval) < 0) connection.close("the session with the group's coordinator lapsed");
  }, interval);
  const beat = async (): Promise<void> => {
    for (let looked = performance.now(); ;) {
      lease = sessionTimeout;
      await delay(interval, signal);
      if (signal.aborted) return;
      await member.heartbeat();
      if (performance.now() - looked < REDISCOVER) continue;
      if (await member.seesNewPartitions()) return;
      looked = performance.now();
    }
  };
  // A broker answers a socket's requests in turn, so a member that waits to join cannot say that it leaves.
  const abandon = (): void => connection.close();

  try {
    while (!signal.aborted) {
      try {
        // The coordinator holds a join for up to the rebalance timeout. A first one has no partitions to lose.
        if (lease < Infinity) lease = 3 * sessionTimeout;
        signal.addEventListener('abort', abandon);
        onAssigned(await member.join().finally(() => signal.removeEventListener('abort', abandon)));
        await beat();
      } catch (error) {
        const { type } = rootCause(error);
        if (type === 'UNKNOWN_MEMBER_ID') member.forgetId();
        else if (type !== 'REBALANCE_IN_PROGRESS' && type !== 'ILLEGAL_GENERATION') throw error;
      }
    }
    await member.leave();
  } finally {
    clearInterval(countdown);
  }
}
