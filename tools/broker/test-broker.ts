import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { hasJava } from './java.ts';
import { LocalBroker } from './local-broker.ts';

export interface TestBroker {
  /** A value for `--brokers`. */
  brokers: string;
  stop(): Promise<unknown>;
}

/** Says loudly that tests are left out. In CI that is a failure. */
export function reportSkip(what: string, need: string): void {
  if (process.env.CI) throw new Error(`${what} cannot run without ${need}`);
  process.stderr.write(`\nSKIPPED: ${what}, for want of ${need}\n\n`);
}

async function dockerAnswers(): Promise<boolean> {
  const folders = [
    '/var/run',
    process.env.XDG_RUNTIME_DIR,
    `${homedir()}/.docker/run`,
    `${homedir()}/.docker/desktop`,
  ];
  if (!process.env.DOCKER_HOST && !folders.some((folder) => existsSync(`${folder}/docker.sock`)))
    return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(Boolean, () => false);
}

async function startContainer(): Promise<TestBroker> {
  const { KafkaContainer } = await import('@testcontainers/kafka');
  const container = await new KafkaContainer('confluentinc/cp-kafka:8.0.0')
    .withEnvironment({ KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: '1' })
    .start();
  return { brokers: `${container.getHost()}:${container.getMappedPort(9093)}`, stop: () => container.stop() };
}

/**
 * A real broker for `what` to run on: `KAFKA_BROKERS`, else a container, else a local one. With none it is undefined.
 *
 *     const broker = await testBroker('the tests of serve');
 *     afterAll(() => broker?.stop());
 *     describe.skipIf(!broker)(…);
 */
export async function testBroker(what: string): Promise<TestBroker | undefined> {
  const brokers = process.env.KAFKA_BROKERS;
  if (brokers) return { brokers, stop: () => Promise.resolve() };
  if (await dockerAnswers()) return startContainer();
  if (hasJava()) return LocalBroker.start();
  reportSkip(what, 'a broker: set KAFKA_BROKERS, start Docker, or install Java 17 and Maven');
  return undefined;
}

/** A name for a topic or a group that no other test uses, since the broker may be shared. */
export function uniqueName(prefix: string): string {
  return `${prefix}-${randomUUID().slice(0, 8)}`;
}
