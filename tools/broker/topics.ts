// Plain kafkajs, for tests to set up and inspect topics without the code under test.
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type Admin, type Kafka, type Message } from 'kafkajs';

export function plainClient(brokers: string): Kafka {
  const retry = { retries: 30, initialRetryTime: 20, maxRetryTime: 1000 };
  return new kafkajs.Kafka({
    brokers: brokers.split(','),
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: 10_000,
    retry,
  });
}

export async function withAdmin<Result>(
  brokers: string,
  work: (admin: Admin) => Promise<Result>,
): Promise<Result> {
  const admin = plainClient(brokers).admin();
  await admin.connect();
  try {
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

/** Resolves with the first truthy result of `probe`, which may throw meanwhile. */
export async function eventually<Result>(
  what: string,
  probe: () => Result | Promise<Result>,
  seconds = 90,
): Promise<NonNullable<Result>> {
  const deadline = performance.now() + seconds * 1000;
  for (let cause: unknown; ; await sleep(100)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) throw new Error(`Waited ${seconds} s in vain for ${what}`, { cause });
  }
}

export async function createTopic(
  brokers: string,
  topic: string,
  partitions = 1,
  settings: Record<string, string | number> = {},
): Promise<void> {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  await withAdmin(brokers, async (admin) => {
    await admin.createTopics({
      topics: [{ topic, numPartitions: partitions, configEntries }],
      waitForLeaders: false,
      timeout: 20_000,
    });
    await eventually(`leaders of ${topic}`, () => admin.fetchTopicOffsets(topic));
  });
}

/** Appends records to a topic that exists. */
export async function produce(brokers: string, topic: string, messages: Message[]): Promise<void> {
  const producer = plainClient(brokers).producer({ allowAutoTopicCreation: false });
  await producer.connect();
  try {
    for (let from = 0; from < messages.length; from += 100)
      await producer.send({ topic, messages: messages.slice(from, from + 100) });
  } finally {
    await producer.disconnect();
  }
}

/** Adds an ACL for a user. A name that ends in `*` is a prefix. */
export async function allow(
  brokers: string,
  user: string,
  operation: 'Describe' | 'Create' | 'Read' | 'Write',
  kind: 'topic' | 'group' | 'transactional id',
  name: string,
): Promise<void> {
  const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;
  const acl = {
    principal: `User:${user}`,
    host: '*',
    permissionType: AclPermissionTypes.ALLOW,
    operation: AclOperationTypes[operation.toUpperCase() as Uppercase<typeof operation>],
    resourceType: AclResourceTypes[kind.toUpperCase().replace(' ', '_') as keyof typeof AclResourceTypes],
    resourceName: name.replace(/\*$/, ''),
    resourcePatternType: name.endsWith('*') ? ResourcePatternTypes.PREFIXED : ResourcePatternTypes.LITERAL,
  };
  await withAdmin(brokers, async (admin) => {
    await admin.createAcls({ acl: [acl] });
    await eventually('the ACL', async () => (await admin.describeAcls(acl)).resources.length);
  });
}
