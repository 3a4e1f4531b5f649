// A bare kafkajs loop that consumes and parses, and does nothing else. Arguments: brokers, input, output, group.
import kafkajs from 'kafkajs';

const [brokers, topic, , groupId] = process.argv.slice(2);
const consumer = new kafkajs.Kafka({ brokers: [brokers], logLevel: kafkajs.logLevel.NOTHING }).consumer({
  groupId,
});
consumer.on(consumer.events.GROUP_JOIN, () => console.error('started'));
await consumer.connect();
await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  eachBatch: async ({ batch }) => {
    for (const { value } of batch.messages) JSON.parse(String(value));
  },
});
