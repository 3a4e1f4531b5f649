import { runJava } from './java.ts';

interface LogDirs {
  brokers: { logDirs: { partitions: { partition: string; size: number }[] }[] }[];
}

/** The bytes that each of `topics` takes on the brokers' disks. */
export async function logSizes(brokers: string, topics: string[]): Promise<number[]> {
  const args = ['--bootstrap-server', brokers, '--describe', '--topic-list', topics.join()];
  const printed = await runJava('org.apache.kafka.tools.LogDirsCommand', args);
  const logs = (JSON.parse(printed.slice(printed.indexOf('{'))) as LogDirs).brokers
    .flatMap(({ logDirs }) => logDirs)
    .flatMap(({ partitions }) => partitions);
  return topics.map((topic) =>
    logs.reduce((sum, { partition, size }) => sum + (partition.replace(/-\d+$/, '') === topic ? size : 0), 0),
  );
}
