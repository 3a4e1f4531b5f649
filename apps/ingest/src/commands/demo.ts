import { drive, estimate, PipelineState, resolvePipeline } from '@driftline/pipeline';
import { formatNumber, PLAIN, terminalMeasures } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import { numeric, option, type TickBatch } from '@driftline/schema';
import { setTimeout as sleep } from 'node:timers/promises';
import { pipe, tap } from 'rxjs';
import * as z from 'zod';
import { defineCommand } from '../command.ts';
import { httpOptions } from '../http/options.ts';
import { estimateWriter, formatFor, outputOptions, tableFormatter } from '../output/estimate-writer.ts';
import { RejectLog } from '../output/reject-log.ts';
import { writeText } from '../output/standard-output.ts';
import { configOptions, RunLog, runRecord } from '../run-log.ts';
import { DemoMarket, HISTORY_DAYS } from '../simulation/demo-market.ts';
import { storeOptions } from '../store/options.ts';

const DAYS_PER_BEAT = 5;
const BEAT = 1000;

export const demo = defineCommand({
  name: 'demo',
  summary: 'a simulated live feed, the pipeline and the dashboard, in one process',
  options: {
    seed: option(numeric(z.int32()).default(1), { value: 'N', help: 'the same seed gives the same feed' }),
    ...outputOptions,
    ...httpOptions,
    ...storeOptions,
  },
  estimates: true,
  examples: ['driftline demo', 'driftline demo --half-life 1y --port 9000'],

  async run({ options, given, pipeline }) {
    const market = new DemoMarket(options.seed);
    const defaults = { unit: 'percent', every: '1w', baskets: market.baskets };
    const config = resolvePipeline({ ...defaults, ...pipeline });
    const set = { ...defaults, ...given };
    const rejectLog = new RejectLog();
    const log = new RunLog(
      runRecord('demo', [{ kind: 'simulation', name: `seed ${options.seed}` }], set),
      rejectLog,
    );
    const { serveEstimates } = await import('../http/estimate-server.ts');
    let live = false;
    const server = await serveEstimates(options, {
      truth: market.truth,
      labels: market.labels,
      phase: () => (live ? 'live' : 'reading'),
      run: () => log.record(),
      optionsOf: (estimate) => configOptions(config, set, estimate),
    });

    async function* feed(): AsyncGenerator<TickBatch> {
      yield { ticks: market.advance(HISTORY_DAYS), rejects: [] };
      console.error('Simulated rates, a week each second, after years of history. Ctrl-C stops them.');
      for (const [symbol, description] of market.labels) console.error(`  ${symbol.padEnd(8)}${description}`);
      console.error(`\nDashboard: ${server.url}\n`);
      live = true;
      for (;;) {
        yield { ticks: market.advance(DAYS_PER_BEAT), rejects: [] };
        await sleep(BEAT);
      }
    }

    const withTruth = tableFormatter({
      heading: '│ true vol at this level, β, α',
      line: (estimate: Estimate) => {
        const { symbol, level } = estimate;
        if (!Object.hasOwn(market.truth, symbol)) return '│';
        const truth = market.truth[symbol];
        return `│ ${formatNumber(truth.vol(level.last), terminalMeasures(estimate).vol).padEnd(6)}${formatNumber(truth.beta, { ...PLAIN, digits: 2 })}  ${formatNumber(truth.alpha)}`;
      },
    });
    // The table is for people, so it steps aside to standard error when standard output carries data.
    const format = formatFor(options.format);
    const writeData = format === 'table' ? undefined : estimateWriter(format, config);
    const counted = tap((batch: TickBatch) => log.count(batch));
    await drive(
      feed(),
      pipe(counted, estimate(new PipelineState(config))),
      async ({ estimates, rejects }) => {
        rejectLog.add(rejects);
        server.publish(estimates);
        if (!live) return;
        await writeText(estimates.map(withTruth).join(''), writeData ? process.stderr : process.stdout);
        await writeData?.(estimates);
      },
    );
  },
});
