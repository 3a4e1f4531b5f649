import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { type Outcome, runCommand, startCommand } from '@driftline/testing/command';
import { uniqueName } from './test-broker.ts';
import { eventually, withAdmin } from './topics.ts';

/** A command that is left running, with what it has written to standard error. */
export class Running {
  readonly log: string[] = [];
  /** Its exit status, or null if a signal ended it. */
  readonly exited: Promise<number | null>;

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    const kill = (): boolean => child.kill('SIGKILL');
    process.setMaxListeners(0).once('exit', kill);
    createInterface(child.stderr).on('line', (line) => this.log.push(line));
    this.exited = once(child, 'close').then(() => (process.off('exit', kill), child.exitCode));
  }

  /** Its JSON log lines with this message. */
  logged<Line>(message: string): Line[] {
    return this.log
      .filter((line) => line.includes(`"msg":"${message}"`))
      .map((line) => JSON.parse(line) as Line);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** The built command, on topics and a group of its own. */
export class Deployment {
  readonly group = uniqueName('driftline');
  readonly ticksTopic = `${this.group}.ticks`;
  readonly estimatesTopic = `${this.group}.estimates`;
  readonly stateTopic = `${this.group}.state`;
  readonly rejectsTopic = `${this.group}.rejects`;
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly brokers: string,
    partitions = 1,
  ) {
    this.env = {
      DRIFTLINE_BROKERS: brokers,
      DRIFTLINE_GROUP: this.group,
      DRIFTLINE_TICKS_TOPIC: this.ticksTopic,
      DRIFTLINE_ESTIMATES_TOPIC: this.estimatesTopic,
      DRIFTLINE_PARTITIONS: String(partitions),
    };
  }

  run(args: string[], input?: string, env?: NodeJS.ProcessEnv): Promise<Outcome> {
    return runCommand(args, { input, env: { ...this.env, ...env } });
  }

  /** Like `run`, for a command that must succeed. */
  async must(args: string[], input?: string): Promise<Outcome> {
    const outcome = await this.run(args, input);
    if (outcome.status !== 0) throw new Error(`driftline ${args.join(' ')} failed: ${outcome.stderr}`);
    return outcome;
  }

  start(args: string[], env?: NodeJS.ProcessEnv): Running {
    return new Running(startCommand(args, { ...this.env, ...env }));
  }

  /** The estimates topic, as `tail` prints it. */
  async estimates(): Promise<string[]> {
    return (await this.must(['tail', '--from-beginning', '--until-end'])).stdout.split('\n').filter(Boolean);
  }

  /** What `replay` makes of NDJSON ticks, the final records aside. */
  async replay(ticks: string, options: string[]): Promise<string[]> {
    const { stdout } = await this.must(['replay', '-', ...options], ticks);
    return stdout.split('\n').filter((line) => line && !line.includes('"final":true'));
  }

  /** The group's committed offsets and the ticks topic's ends, each summed over the partitions. */
  progress(): Promise<{ committed: number; end: number }> {
    const total = (partitions: { offset: string }[]): number =>
      partitions.reduce((sum, { offset }) => sum + Math.max(Number(offset), 0), 0);
    return withAdmin(this.brokers, async (admin) => {
      const [{ partitions }] = await admin.fetchOffsets({ groupId: this.group, topics: [this.ticksTopic] });
      return { committed: total(partitions), end: total(await admin.fetchTopicOffsets(this.ticksTopic)) };
    });
  }

  /** Deletes the first partition's ticks before `offset`, as retention would. */
  async expireTicks(offset: number): Promise<void> {
    await withAdmin(this.brokers, async (admin) => {
      await admin.fetchTopicOffsets(this.ticksTopic); // kafkajs does not load the metadata that it needs next
      await admin.deleteTopicRecords({
        topic: this.ticksTopic,
        partitions: [{ partition: 0, offset: String(offset) }],
      });
    });
  }

  async caughtUp(seconds?: number): Promise<void> {
    const done = async (): Promise<boolean> =>
      this.progress().then(({ committed, end }) => committed === end);
    await eventually('the group to catch up', done, seconds);
  }
}

/** Estimates' lines by symbol, in their order. Order between symbols is not promised. */
export function bySymbol(lines: string[]): Map<string, string[]> {
  const series = new Map<string, string[]>();
  for (const line of lines) {
    const { symbol } = JSON.parse(line) as { symbol: string };
    series
      .set(symbol, series.get(symbol) ?? [])
      .get(symbol)
      ?.push(line);
  }
  return series;
}

/** The first way in which estimates differ from those expected, if they do. Short, where a diff would be megabytes. */
export function firstDifference(actual: string[], expected: string[]): string | undefined {
  if (expected.length === 0) return 'no estimates were expected, which would prove nothing';
  const found = bySymbol(actual);
  for (const [symbol, lines] of bySymbol(expected)) {
    const index = lines.findIndex((line, place) => line !== found.get(symbol)?.[place]);
    if (index >= 0)
      return `estimate ${index + 1} of ${symbol} is ${found.get(symbol)?.[index]?.slice(0, 300)}, not ${lines[index].slice(0, 300)}`;
  }
  return actual.length === expected.length ? undefined : `${actual.length} estimates, not ${expected.length}`;
}
