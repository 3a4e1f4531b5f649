import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { javaArguments, lightJvm, runJava } from './java.ts';

export interface LocalBrokerOptions {
  /** By default, a free one. */
  port?: number;
  /** Broker settings on top of those of one node. */
  settings?: Record<string, string | number>;
  /** Further listeners on loopback: security protocol → port. */
  listeners?: Record<string, number>;
  /** Further arguments of the storage tool, such as `--add-scram`. */
  format?: string[];
  jvm?: string[];
  /** Folders of further classes, such as a policy. */
  classes?: string[];
  /** Its place in a cluster. By default it is the only node. */
  node?: { id: number; clusterId: string; controllerPorts: number[] };
}

export const newClusterId = (): string => randomBytes(16).toString('base64url');

/** A loopback port that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Apache Kafka as one node on loopback, in a child process, with data in a temporary folder. */
export class LocalBroker {
  private child?: ChildProcess;
  private readonly folder = mkdtempSync(join(tmpdir(), 'driftline-kafka-'));
  /** Holds a folder of log segments for each partition. */
  readonly dataFolder = join(this.folder, 'data');
  private readonly settingsFile = join(this.folder, 'server.properties');
  private readonly cleanUp = (): void => {
    this.child?.kill('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };

  private constructor(
    /** Its `host:port`. */
    readonly brokers: string,
    private readonly jvm: string[],
    private readonly classes?: string[],
  ) {
    process.once('exit', this.cleanUp);
  }

  static async start(options: LocalBrokerOptions = {}): Promise<LocalBroker> {
    const [port, spare] = await Promise.all([options.port ?? freePort(), freePort()]);
    const { id = 1, clusterId = newClusterId(), controllerPorts = [spare] } = options.node ?? {};
    const controller = controllerPorts[id - 1];
    const broker = new LocalBroker(`127.0.0.1:${port}`, options.jvm ?? lightJvm, options.classes);
    const listeners = Object.entries({ PLAINTEXT: port, CONTROLLER: controller, ...options.listeners });
    const settings = {
      'node.id': id,
      'process.roles': 'broker,controller',
      listeners: listeners.map(([name, number]) => `${name}://127.0.0.1:${number}`).join(),
      'listener.security.protocol.map': listeners
        .map(([name]) => `${name}:${name === 'CONTROLLER' ? 'PLAINTEXT' : name}`)
        .join(),
      'controller.listener.names': 'CONTROLLER',
      'controller.quorum.voters': controllerPorts
        .map((number, index) => `${index + 1}@127.0.0.1:${number}`)
        .join(),
      'log.dirs': broker.dataFolder,
      'log.cleaner.dedupe.buffer.size': 2 ** 24,
      'offsets.topic.replication.factor': 1,
      'offsets.topic.num.partitions': 1,
      'transaction.state.log.replication.factor': 1,
      'transaction.state.log.min.isr': 1,
      'transaction.state.log.num.partitions': 1,
      'group.initial.rebalance.delay.ms': 0,
      'group.min.session.timeout.ms': 1000,
      // After a crash, the node may register again only once its old session has lapsed.
      'broker.session.timeout.ms': 4000,
      'broker.heartbeat.interval.ms': 500,
      ...options.settings,
    };
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
    writeFileSync(broker.settingsFile, lines.join(''));
    const format = ['format', `--cluster-id=${clusterId}`, '-c', broker.settingsFile];
    await runJava('kafka.tools.StorageTool', [...format, ...(options.format ?? [])], options.classes);
    await broker.resume();
    return broker;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Starts the process on the data that it has, and waits until it serves. */
  async resume(): Promise<void> {
    const announce = '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info';
    const args = await javaArguments(
      'kafka.Kafka',
      [this.settingsFile],
      [...this.jvm, announce],
      this.classes,
    );
    const child = (this.child = spawn('java', args, { stdio: ['ignore', 'ignore', 'pipe'] }));
    let cause = 'it gave no reason';
    await new Promise<void>((resolve, reject) => {
      createInterface(child.stderr).on('line', (line) => {
        if (line.includes('Kafka Server started')) resolve();
        else if (/^\S.*(Exception|Error)/.test(line)) cause = line;
      });
      child.once('error', reject);
      child.once('close', () => reject(new Error(`Kafka did not start on ${this.brokers}: ${cause}`)));
    });
  }

  /** Until `thaw`, its ports accept connections and nothing answers. */
  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

  /** Resolves when the process has ended. */
  async ended(): Promise<void> {
    if (this.child?.exitCode === null && this.child.signalCode === null) await once(this.child, 'exit');
  }

  /** Ends the process and keeps its data. */
  async halt(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    this.child?.kill(signal);
    await this.ended();
  }

  /** Ends the process and deletes its data. */
  async stop(): Promise<void> {
    await this.halt('SIGKILL');
    this.cleanUp();
    process.off('exit', this.cleanUp);
  }
}
