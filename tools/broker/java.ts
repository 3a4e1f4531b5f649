import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { root, scratchFolder } from '@driftline/testing/command';
import { x, xSync } from 'tinyexec'; // on Windows mvn is mvn.cmd, which Node's own spawn refuses

const run = promisify(execFile);
const pom = join(import.meta.dirname, 'pom.xml');

/** Whether Maven and a Java that can run Kafka 4 are installed. */
export function hasJava(): boolean {
  try {
    return Number(/Java version: (\d+)/.exec(xSync('mvn', ['--version']).stdout)?.[1]) >= 17;
  } catch {
    return false; // there is no mvn to start
  }
}

let resolving: Promise<string> | undefined;

/** Kafka's jars, which Maven downloads on first use. A cluster's brokers ask together, and share one answer. */
function classpath(): Promise<string> {
  return (resolving ??= resolveJars());
}

async function resolveJars(): Promise<string> {
  const folder = join(root, '.cache');
  const file = join(folder, `kafka-${createHash('sha256').update(readFileSync(pom)).digest('hex')}`);
  if (!existsSync(file) || !readFileSync(file, 'utf8').split(delimiter).every(existsSync)) {
    console.error('Resolving Apache Kafka with Maven…');
    mkdirSync(folder, { recursive: true });
    const draft = `${file}.${process.pid}`; // test files may get here together
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath';
    const maven = await x('mvn', [
      '--quiet',
      '--batch-mode',
      '--file',
      pom,
      goal,
      `-Dmdep.outputFile=${draft}`,
    ]);
    if (maven.exitCode !== 0)
      throw new Error(`Maven could not resolve Kafka: ${maven.stdout}${maven.stderr}`);
    renameSync(draft, file);
  }
  return readFileSync(file, 'utf8');
}

/** Flags for a JVM that should start quickly and stay small, at some cost in peak speed. */
export const lightJvm = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

/** The arguments of `java` that run a class with Kafka's jars. */
export async function javaArguments(
  main: string,
  args: string[],
  jvm = lightJvm,
  classes: string[] = [],
): Promise<string[]> {
  const path = [await classpath(), ...classes].join(delimiter);
  return [...jvm, '-Dorg.slf4j.simpleLogger.defaultLogLevel=error', '-cp', path, main, ...args];
}

/** Compiles a file of this folder against Kafka's jars, and gives the folders to add to a class path. */
export async function compileJava(file: string): Promise<string[]> {
  const folder = scratchFolder();
  await run('javac', ['-proc:none', '-cp', await classpath(), '-d', folder, join(import.meta.dirname, file)]);
  return [folder];
}

/** Runs one of Kafka's own tools to its end, and gives what it printed. */
export async function runJava(main: string, args: string[], classes?: string[]): Promise<string> {
  return (await run('java', await javaArguments(main, args, lightJvm, classes), { maxBuffer: 2 ** 29 }))
    .stdout;
}

/**
 * A topic's committed values, as Java's console consumer reads them. That never learns that a topic has ended, so it
 * runs until it has given the `expected` number and had five seconds to give more, or has waited a minute in vain.
 */
export async function readWithJava(brokers: string, topic: string, expected: number): Promise<string[]> {
  const args = await javaArguments('org.apache.kafka.tools.consumer.ConsoleConsumer', [
    ...['--bootstrap-server', brokers, '--topic', topic, '--from-beginning'],
    ...['--isolation-level', 'read_committed', '--timeout-ms', '60000'],
  ]);
  const consumer = spawn('java', args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const lines: string[] = [];
  for await (const line of createInterface(consumer.stdout))
    if (lines.push(line) === expected) setTimeout(() => consumer.kill('SIGKILL'), 5000);
  return lines;
}
