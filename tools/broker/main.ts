// `npm run kafka [-- PORT]`: Apache Kafka on 127.0.0.1:9092, in the foreground, with fresh data.
// `npm run kafka -- --cluster [PORT]`: three brokers, on that port and the next two.
import { parseArgs } from 'node:util';
import { hasJava } from './java.ts';
import { LocalCluster } from './local-cluster.ts';

// Exiting is what stops the brokers and deletes their data.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { cluster: { type: 'boolean' } },
  });
  if (!hasJava()) throw new Error('The local broker needs Java 17 or later, and Maven, on the PATH.');
  const port = Number(positionals[0] ?? 9092);
  const { nodes, brokers } = await LocalCluster.start(
    values.cluster ? { port } : { port, size: 1, jvm: ['-Xmx1g'] },
  );
  console.error(`Kafka is ready on ${brokers}. Ctrl-C stops it and deletes its data.`);
  if (values.cluster) console.error(`Its processes are ${nodes.map(({ pid }) => pid).join(', ')}.`);
  await Promise.all(nodes.map((node) => node.ended()));
  throw new Error('Kafka stopped.');
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
