// The commands that have no peer, each on an input of usual size and on one ten times as long. A row's cost should not grow.
import { join } from 'node:path';
import { hasJava } from '@driftline/broker/java';
import { LocalBroker } from '@driftline/broker/local-broker';
import { symbolNames } from '@driftline/broker/market';
import { uniqueName } from '@driftline/broker/test-broker';
import { scratchFolder } from '@driftline/testing/command';
import { type Race, timeCommand } from '../harness.ts';

const SYMBOLS = symbolNames(10);
/** Ten years of business days. */
const USUAL_STEPS = 2520;

/** By job, the microseconds that it takes for each tick of a history of so many `steps`. */
function costs(steps: number, brokers?: string): Map<string, number> {
  const found = new Map<string, number>();
  function job(name: string, ...args: string[]): string {
    const file = join(scratchFolder(), 'output');
    const milliseconds = timeCommand(args, file);
    found.set(name, (1000 * milliseconds) / (steps * SYMBOLS.length));
    return file;
  }

  const history = ['--steps', String(steps), '--from', '1930-01-01', '--tails', '5', '--format', 'csv'];
  const ticks = job('`simulate`', 'simulate', ...history, ...SYMBOLS.map((name) => `--symbol=${name}`));
  job('`backtest`', 'backtest', ticks);
  job('`replay --basket`, monthly', 'replay', ticks, '--basket', 'ALL', '--only', 'basket', '--every', '1mo');
  job('`replay --format parquet`, monthly', 'replay', ticks, '--every', '1mo', '--format', 'parquet');
  if (brokers) {
    const group = uniqueName('group');
    const input = ['--brokers', brokers, '--ticks-topic', `${group}-ticks`];
    const output = ['--estimates-topic', `${group}-estimates`];
    job('`publish`', 'publish', ticks, ...input);
    job(
      '`ingest`, monthly',
      'ingest',
      ...input,
      ...output,
      '--group',
      group,
      '--every',
      '1mo',
      '--until-end',
    );
    job(
      '`tail` of those estimates',
      'tail',
      '--brokers',
      brokers,
      ...output,
      '--from-beginning',
      '--until-end',
    );
  }
  return found;
}

export default async function* commands(): AsyncGenerator<Race> {
  const broker = hasJava() ? await LocalBroker.start({ jvm: ['-Xmx1g'] }) : undefined;
  try {
    const usual = [1, 2, 3].map(() => costs(USUAL_STEPS, broker?.brokers));
    for (const [work, cost] of costs(10 * USUAL_STEPS, broker?.brokers)) {
      const samples = usual.map((each) => each.get(work) as number);
      yield {
        work,
        unit: 'µs a tick',
        ours: [cost],
        peers: [{ name: 'on a tenth of the ticks', samples }],
      };
    }
  } finally {
    await broker?.stop();
  }
}
