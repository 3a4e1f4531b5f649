// Reruns Chen, Hung and Shiau (2001) on Fed funds: Tables 4 and 5 beside the printed values, and the three figures.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@driftline/testing/command';
import type { Table } from '../report.ts';
import { drawChart } from './chart.ts';
import { figuresOf } from './figures.ts';
import { fedFunds, TRUE_START } from './sample.ts';
import { table4 } from './table-4.ts';
import { table5 } from './table-5.ts';

export function fedFundsStudy(): Record<string, Table> {
  const rates = fedFunds(TRUE_START);
  figuresOf(rates).forEach((chart, index) => {
    const file = `docs/evidence/paper/figure-${index + 1}.svg`;
    writeFileSync(join(root, file), drawChart(chart));
    console.error(`Wrote ${file}`);
  });
  return {
    'Table 4: the drift of Fed funds, with α as a decimal': table4(rates),
    'Table 5: Fed funds on weekdays to 1999-08-25, in percent': table5(),
  };
}
