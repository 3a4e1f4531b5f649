// kcat, a client built on librdkafka, as the other party in tests.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { parseLines } from '@driftline/testing/command';
import { Running } from '@driftline/testing/running';

export function hasKcat(): boolean {
  return !spawnSync('kcat', ['-V']).error;
}

export async function kcat(brokers: string, args: string[], input = ''): Promise<string> {
  const running = promisify(execFile)('kcat', ['-q', '-b', brokers, ...args], { maxBuffer: 2 ** 28 });
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running).stdout;
}

/** Sends each `key|value` line of its standard input once, to the partition that librdkafka chooses by default. */
export function startKcatProducer(brokers: string, topic: string): Running {
  // With more than one request in flight, librdkafka before 2.3 can lose its sequence when a broker goes.
  const persist = [
    '-E',
    '-X',
    'enable.idempotence=true',
    '-X',
    'max.in.flight=1',
    '-X',
    'message.timeout.ms=0',
  ];
  return new Running(spawn('kcat', ['-P', '-b', brokers, '-t', topic, '-K', '|', ...persist]));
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
