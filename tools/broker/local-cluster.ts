import { freePort, LocalBroker, type LocalBrokerOptions, newClusterId } from './local-broker.ts';
import { eventually, withAdmin } from './topics.ts';

const REPLICATED = {
  'default.replication.factor': 3,
  'min.insync.replicas': 2,
  'offsets.topic.replication.factor': 3,
  'offsets.topic.num.partitions': 3,
  'transaction.state.log.replication.factor': 3,
  'transaction.state.log.min.isr': 2,
  'transaction.state.log.num.partitions': 3,
};

/** Three nodes on loopback, each a broker and a controller. Topics get three replicas, of which two must be in sync. */
export class LocalCluster {
  /** A value for `--brokers`. */
  readonly brokers: string;

  private constructor(
    /** Node N is at index N - 1. */
    readonly nodes: LocalBroker[],
  ) {
    this.brokers = nodes.map(({ brokers }) => brokers).join();
  }

  /** With a `port`, the nodes listen on it and on the next ones. A `size` of 1 starts sooner, and replicates nothing. */
  static async start({
    size = 3,
    port,
    settings,
    jvm,
  }: Pick<LocalBrokerOptions, 'port' | 'settings' | 'jvm'> & { size?: 1 | 3 } = {}): Promise<LocalCluster> {
    const ports = await Promise.all(Array.from({ length: 2 * size }, freePort));
    const [clusterId, controllerPorts] = [newClusterId(), ports.splice(size)];
    const starting = ports.map((free, index) =>
      LocalBroker.start({
        port: port === undefined ? free : port + index,
        settings: { ...(size === 3 && REPLICATED), ...settings },
        jvm,
        node: { id: index + 1, clusterId, controllerPorts },
      }),
    );
    const cluster = new LocalCluster(await Promise.all(starting));
    await cluster.healed();
    return cluster;
  }

  /** Resolves when all nodes serve, and every replica is in sync. */
  async healed(): Promise<void> {
    await eventually('every replica to be in sync', () =>
      withAdmin(this.brokers, async (admin) => {
        const { brokers } = await admin.describeCluster();
        const { topics } = await admin.fetchTopicMetadata();
        const partitions = topics.flatMap((topic) => topic.partitions);
        return (
          brokers.length === this.nodes.length &&
          partitions.every(({ isr, replicas }) => isr.length === replicas.length)
        );
      }),
    );
  }

  /** Resolves when the other nodes no longer count this one as alive. */
  async missed(node: LocalBroker): Promise<void> {
    for (const other of this.nodes.filter((one) => one !== node))
      await eventually(`${node.brokers} to be missed`, async () => {
        const { brokers } = await withAdmin(other.brokers, (admin) => admin.describeCluster());
        return brokers.every(({ host, port }) => `${host}:${port}` !== node.brokers);
      });
  }

  /** Gives each partition of these topics another leader, by taking its leader's replica away and back. */
  async moveLeaders(names: string[]): Promise<void> {
    await withAdmin(this.brokers, async (admin) => {
      const { topics } = await admin.fetchTopicMetadata({ topics: names });
      for (const restore of [false, true]) {
        const reassigned = topics.map(({ name, partitions }) => ({
          topic: name,
          partitionAssignment: partitions.map(({ partitionId, leader, replicas }) => ({
            partition: partitionId,
            replicas: [...replicas.filter((id) => id !== leader), ...(restore ? [leader] : [])],
          })),
        }));
        await admin.alterPartitionReassignments({ topics: reassigned });
        await eventually('the reassignment', async () => {
          const now = await admin.fetchTopicMetadata({ topics: names });
          const size = restore ? 3 : 2;
          return now.topics.every(({ partitions }) =>
            partitions.every(({ replicas, isr }) => replicas.length === size && isr.length === size),
          );
        });
      }
    });
  }

  async stop(): Promise<void> {
    await Promise.all(this.nodes.map((node) => node.stop()));
  }
}
