import { type Outcome, runCommand, startCommand } from '@driftline/testing/command';
import { Running } from '@driftline/testing/running';
import { uniqueName } from './test-broker.ts';
import { eventually, withAdmin } from './topics.ts';

/** The built command, on topics and a group of its own. */
export class Deployment {
  readonly group = uniqueName('driftline');
  readonly ticksTopic = `${this.group}.ticks`;
  readonly estimatesTopic = `${this.group}.estimates`;
  readonly stateTopic = `${this.group}.state`;
  readonly routedTopic = `${this.group}.routed`;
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

  /** The group's committed offsets and a topic's ends, each summed over the partitions. */
  progress(topic = this.ticksTopic, brokers = this.brokers): Promise<{ committed: number; end: number }> {
    const total = (partitions: { offset: string }[]): number =>
      partitions.reduce((sum, { offset }) => sum + Math.max(Number(offset), 0), 0);
    return withAdmin(brokers, async (admin) => {
      const [{ partitions }] = await admin.fetchOffsets({ groupId: this.group, topics: [topic] });
      return { committed: total(partitions), end: total(await admin.fetchTopicOffsets(topic)) };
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
    for (const topic of [this.ticksTopic, this.routedTopic]) {
      const done = (): Promise<boolean> =>
        this.progress(topic).then(({ committed, end }) => committed === end);
      await eventually(`the group to catch up on ${topic}`, done, seconds);
    }
  }
}

/** The first way in which estimates differ from those expected, if they do. Short, where a diff would be megabytes. */
export function firstDifference(actual: string[], expected: string[]): string | undefined {
  if (expected.length === 0) return 'no estimates were expected, which would prove nothing';
  // Order between symbols is not promised. The sort is stable, so it keeps the order within each.
  const [found, wanted] = [actual, expected].map((lines) =>
    lines
      .map((line) => ({ line, symbol: (JSON.parse(line) as { symbol: string }).symbol }))
      .sort((a, b) => Number(a.symbol > b.symbol) - Number(a.symbol < b.symbol)),
  );
  const index = wanted.findIndex(({ line }, place) => line !== found[place]?.line);
  if (index >= 0) return `found ${found[index]?.line.slice(0, 300)}, not ${wanted[index].line.slice(0, 300)}`;
  return actual.length === expected.length ? undefined : `${actual.length} estimates, not ${expected.length}`;
}
