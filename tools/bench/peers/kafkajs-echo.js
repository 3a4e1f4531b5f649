// A bare kafkajs echo: each batch and its offset in one transaction. Arguments: brokers, input, output, group.
import kafkajs from 'kafkajs';

const [brokers, topic, output, groupId] = process.argv.slice(2);
// With the default first retry, each transaction waits 300 ms for the one before it to end.
const retry = { initialRetryTime: 5, retries: 20 };
const kafka = new kafkajs.Kafka({ brokers: [brokers], logLevel: kafkajs.logLevel.NOTHING, retry });
const producer = kafka.producer({ transactionalId: groupId, idempotent: true, maxInFlightRequests: 1 });
const consumer = kafka.consumer({ groupId });
consumer.on(consumer.events.GROUP_JOIN, () => console.error('started'));
await Promise.all([producer.connect(), consumer.connect()]);
await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  autoCommit: false,
  eachBatch: async ({ batch }) => {
    const transaction = await producer.transaction();
    await transaction.send({
      topic: output,
      messages: batch.messages.map(({ key, value }) => ({ key, value })),
    });
    const partitions = [{ partition: batch.partition, offset: String(Number(batch.lastOffset()) + 1) }];
    await transaction.sendOffsets({ consumerGroupId: groupId, topics: [{ topic, partitions }] });
    await transaction.commit();
  },
});
