// kcat, a client built on librdkafka, as the other party in tests.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { parseLines } from '@driftline/testing/command';

export function hasKcat(): boolean {
  return !spawnSync('kcat', ['-V']).error;
}

export async function kcat(brokers: string, args: string[], input = ''): Promise<string> {
  const running = promisify(execFile)('kcat', ['-q', '-b', brokers, ...args], { maxBuffer: 2 ** 28 });
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running).stdout;
}

export interface KcatRecord {
  partition: number;
  key: string | null;
  payload: string | null;
  /** Names and values, in turn. */
  headers?: string[];
}

/** A topic's committed records. */
export async function readWithKcat(brokers: string, topic: string): Promise<KcatRecord[]> {
  return parseLines(await kcat(brokers, ['-C', '-t', topic, '-e', '-J']));
}
