// `npm run kafka [-- PORT]`: Apache Kafka on 127.0.0.1:9092, in the foreground, with fresh data.
import { hasJava } from './java.ts';
import { LocalBroker } from './local-broker.ts';

// Exiting is what stops the broker and deletes its data.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));

try {
  if (!hasJava()) throw new Error('The local broker needs Java 17 or later, and Maven, on the PATH.');
  const broker = await LocalBroker.start({ port: Number(process.argv[2] ?? 9092), jvm: ['-Xmx1g'] });
  console.error(`Kafka is ready on ${broker.brokers}. Ctrl-C stops it and deletes its data.`);
  await broker.ended();
  throw new Error('Kafka stopped.');
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
