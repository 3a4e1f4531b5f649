import { estimatesTopicOptions } from '@driftline/kafka/options';
import type { Estimate } from '@driftline/rates/record';
import { names, option, printable, toggle } from '@driftline/schema';
import { parseEstimate } from '@driftline/client';
import { defineCommand } from '../command.ts';
import { alertWriter } from '../output/alert-writer.ts';
import { estimateWriter, outputOptions } from '../output/estimate-writer.ts';
import { tellLoss, tellTrouble } from '../service/trouble.ts';

export const tail = defineCommand({
  name: 'tail',
  summary: 'print the estimates topic',
  options: {
    fromBeginning: option(toggle, { help: 'start with what the topic holds, not with the next estimate' }),
    untilEnd: option(toggle, { help: 'stop at the present end of the topic' }),
    symbol: option(names.optional(), { value: 'NAME', help: 'print only this symbol', repeatable: true }),
    alerts: option(toggle, { help: 'print only the alerts: symbol, time, kind and message' }),
    ...outputOptions,
    ...estimatesTopicOptions,
  },
  examples: [
    'driftline tail --symbol SOFR',
    'driftline tail --alerts',
    'driftline tail --from-beginning --until-end --format csv > estimates.csv',
  ],

  async run({ options }) {
    const { readEstimates } = await import('@driftline/kafka');
    const { fromBeginning, untilEnd, symbol: symbols, estimatesTopic } = options;
    const write = (options.alerts ? alertWriter : estimateWriter)(options.format);

    for await (const { records } of readEstimates(options, {
      fromBeginning,
      untilEnd,
      onTrouble: tellTrouble('Kafka'),
      onLoss: tellLoss,
    })) {
      const estimates = records.flatMap(({ partition, offset, json }): Estimate | [] => {
        try {
          return parseEstimate(json);
        } catch (error) {
          console.error(
            printable(
              `${estimatesTopic}/${partition}@${offset} is not an estimate (${(error as Error).message})`,
            ),
          );
          return [];
        }
      });
      await write(symbols ? estimates.filter(({ symbol }) => symbols.includes(symbol)) : estimates);
    }
  },
});
