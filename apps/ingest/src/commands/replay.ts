import { defineCommand } from '../command.ts';
import { httpOptions } from '../http/options.ts';
import { spareStore } from '../output/destination.ts';
import type { LineFormat } from '../output/line-format.ts';
import { RefusedSymbols } from '../output/refused-symbols.ts';
import { replayOutputOptions, replayWriter } from '../output/replay-writer.ts';
import { outliveReader, writeText } from '../output/standard-output.ts';
import { configOptions } from '../run-log.ts';
import type { Provenance } from '../store/estimate-store.ts';
import { storeOptions } from '../store/options.ts';
import { openOutlet } from '../store/outlet.ts';
import { threadOptions, threadsOf } from '../threads/options.ts';
import { FileRun, fileRunOptions, FILES } from './file-run.ts';

export const replay = defineCommand({
  name: 'replay',
  summary: 'run history through the pipeline',
  argument: FILES,
  options: {
    ...fileRunOptions,
    ...replayOutputOptions,
    ...httpOptions,
    ...storeOptions,
    ...threadOptions,
  },
  estimates: true,
  examples: [
    'driftline replay DTB3.csv --unit percent',
    'driftline replay DTB3.csv --window 5y --every 1mo --format csv > rolling.csv',
    'driftline replay DTB3.csv --every 1d --emit-from 2020-01-01 --format parquet > daily.parquet',
    'driftline replay yields.csv --column "10 Yr" --every 1w --report report.html',
  ],

  async run(invocation) {
    const { options, given } = invocation;
    for (const flag of ['rejects', 'report'] as const) spareStore(`--${flag}`, options[flag], options.store);
    const run = await FileRun.open(invocation);
    const { config, labels } = run;
    const provenance: Provenance = {
      labels,
      optionsOf: (estimate) => configOptions(config, given, estimate),
    };
    const report = options.report ? (await import('../http/report.ts')).collectReport(provenance) : undefined;
    const output = replayWriter(options, run);
    const { emitFrom } = config.common.settings;
    let madeAny = false;
    if (options.store) outliveReader();
    let finished = false;
    const outlet = await openOutlet(options, {
      ...provenance,
      run: () => run.record(),
      phase: () => (finished ? 'finished' : 'reading'),
      completeFrom: emitFrom?.first ?? -Infinity,
    });

    const refused = new RefusedSymbols();
    // A report and a store need the estimates themselves.
    const lineFormat = (): LineFormat | undefined => ((report ?? outlet) ? undefined : output.lineFormat?.());
    await run.estimates({ threads: threadsOf(options), lineFormat }, (batch, progress) => {
      madeAny ||= Boolean(batch.lines?.length) || batch.estimates.length > 0;
      if (batch.lines?.length) return (progress.clear(), writeText(batch.lines));
      const estimates = batch.estimates.filter(
        ({ symbol, final, notes }) =>
          !final || refused.accepts(symbol, notes.find(({ code }) => code === 'wrong-unit')?.message),
      );
      if (estimates.length === 0) return undefined;
      progress.clear();
      report?.add(estimates);
      outlet?.publish(estimates);
      return output.write(estimates);
    });
    await output.end();
    if (emitFrom && !madeAny) console.error('There are no estimates: the data end before --emit-from.');
    finished = true;
    outlet?.store.finish();
    if (!outlet?.url) await outlet?.close();
    if (options.report) await report?.write(options.report, run.record());
    refused.report();
    if (outlet?.url) console.error(`Serving the estimates at ${outlet.url} until you press Ctrl-C.`);
  },
});
