import { setTimeout as sleep } from 'node:timers/promises';
import type { Deployment } from '@driftline/broker/deployment';
import type { LocalBroker } from '@driftline/broker/local-broker';
import type { LocalCluster } from '@driftline/broker/local-cluster';
import { eventually } from '@driftline/broker/topics';
import { estimatesTopicOptions, readEstimates } from '@driftline/kafka';
import { parseOptions } from '@driftline/schema';
import type { Running } from '@driftline/testing/running';

const MOST_PROCESSES = 3;

export const faultKinds = [
  'kill',
  'pause',
  'join',
  'leave',
  'broker-restart',
  'broker-kill',
  'broker-hang',
  'coordinator-move',
  'leader-move',
  'compaction',
] as const;
export type FaultKind = (typeof faultKinds)[number];

/** Until it has logged, a process has no handler for SIGTERM, and takes a missing broker for a wrong address. */
const started = (process: Running): Promise<unknown> =>
  eventually('a process to start', () => process.log.length);

/** A group of `ingest` processes and their brokers, and the harm that can be done to them. */
export class Fleet {
  /** Every process that was ever started. */
  readonly all: Running[] = [];
  private live: Running[] = [];

  constructor(
    private readonly deployment: Deployment,
    private readonly cluster: LocalCluster,
    private readonly options: string[],
    private readonly random: () => number,
  ) {}

  /** On three brokers, longer than they take to replace a coordinator. */
  private get sessionSeconds(): number {
    return this.cluster.nodes.length > 1 ? 6 : 3;
  }

  add(): void {
    const process = this.deployment.start([
      'ingest',
      ...this.options,
      '--session-timeout',
      `${this.sessionSeconds}s`,
    ]);
    this.all.push(process);
    this.live.push(process);
  }

  async inflict(kind: FaultKind): Promise<void> {
    const victim = await this.pickWorker();
    switch (kind) {
      case 'kill':
        await this.remove(victim, 'SIGKILL');
        return this.add();
      case 'pause':
        return this.pause(victim);
      case 'join':
        if (this.live.length === MOST_PROCESSES) await this.remove(victim, 'SIGTERM');
        return this.add();
      case 'leave':
        if (this.live.length === 1) this.add();
        return this.remove(victim, 'SIGTERM');
      case 'broker-restart':
      case 'broker-kill':
        return this.takeBrokerAway(
          (node) => node.halt(kind === 'broker-kill' ? 'SIGKILL' : 'SIGTERM'),
          (node) => node.resume(),
        );
      case 'broker-hang':
        return this.takeBrokerAway(
          (node) => node.freeze(),
          (node) => node.thaw(),
        );
      case 'coordinator-move':
        return this.cluster.moveLeaders(['__consumer_offsets', '__transaction_state']);
      case 'leader-move': {
        const { ticksTopic, routedTopic, stateTopic, estimatesTopic } = this.deployment;
        return this.cluster.moveLeaders([ticksTopic, routedTopic, stateTopic, estimatesTopic]);
      }
      case 'compaction':
        await this.awaitCompaction();
        await this.removeAll('SIGKILL');
        return this.add();
    }
  }

  async removeAll(signal: NodeJS.Signals): Promise<void> {
    await Promise.all(this.live.map((process) => this.remove(process, signal)));
  }

  /** A process that has partitions, so that the fault hits work. None may have exited by itself. */
  private async pickWorker(): Promise<Running> {
    const dead = this.live.find(({ child }) => child.exitCode !== null);
    if (dead) throw new Error(`ingest exited by itself: ${dead.log.at(-1)}`);
    const workers = await eventually('a process at work', () => {
      const working = this.live.filter((process) => process.logged('restored').length > 0);
      return working.length > 0 ? working : undefined;
    });
    return this.pick(workers);
  }

  private pick<Item>(items: Item[]): Item {
    return items[Math.floor(this.random() * items.length)];
  }

  /** Where there are other brokers, the work must go on without this one before it comes back. */
  private async takeBrokerAway(
    away: (node: LocalBroker) => unknown,
    back: (node: LocalBroker) => unknown,
  ): Promise<void> {
    const { cluster, deployment } = this;
    const node = this.pick(cluster.nodes);
    const others = cluster.nodes.flatMap((other) => (other === node ? [] : other.brokers)).join();
    await Promise.all(this.live.map(started));
    await away(node);
    if (others) {
      await cluster.missed(node);
      const progress = (): ReturnType<Deployment['progress']> =>
        deployment.progress(deployment.ticksTopic, others);
      const { end } = await eventually('the other brokers', progress);
      await eventually('progress without a broker', async () => (await progress()).committed > end);
    }
    await back(node);
    await cluster.healed();
  }

  private async remove(process: Running, signal: NodeJS.Signals): Promise<void> {
    this.live = this.live.filter((other) => other !== process);
    if (signal === 'SIGTERM') await started(process);
    const status = await process.stop(signal);
    if (signal === 'SIGTERM' && status !== 0)
      throw new Error(`ingest stopped with status ${status}: ${process.log.at(-1)}`);
  }

  /** Freezes a process until another has taken over a partition, then lets it carry on where it was. */
  private async pause(victim: Running): Promise<void> {
    victim.child.kill('SIGSTOP');
    const restores = (): number => this.all.flatMap((process) => process.logged('restored')).length;
    const before = restores();
    if (this.live.length === 1) this.add();
    await sleep(this.sessionSeconds * 1000 + 500);
    await eventually('another process to take over', () => restores() > before, 15).catch(() => undefined);
    await sleep(1000 * this.random());
    victim.child.kill('SIGCONT');
  }

  /** Waits until the broker's cleaner has removed the oldest position record of a state partition. */
  private async awaitCompaction(): Promise<void> {
    const { brokers, stateTopic } = this.deployment;
    const oldestPosition = async (): Promise<number | undefined> => {
      const options = parseOptions(estimatesTopicOptions, { brokers, estimatesTopic: stateTopic });
      for await (const { records } of readEstimates(options, { fromBeginning: true, untilEnd: true })) {
        const found = records.find(({ partition, json }) => partition === 0 && json.includes('"ticksTaken"'));
        if (found) return found.offset;
      }
      return undefined;
    };
    const before = await oldestPosition();
    await eventually('compaction', async () => (await oldestPosition()) !== before);
  }
}
