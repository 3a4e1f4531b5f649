// Reruns Chen, Hung and Shiau (2001): prints Tables 3 to 5 beside the printed values, and redraws the three figures.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@driftline/testing/command';
import { hasData } from '@driftline/testing/data';
import { drawChart } from './chart.ts';
import { figuresOf } from './figures.ts';
import { fedFunds, TRUE_START } from './sample.ts';
import { table3 } from './table-3.ts';
import { table4 } from './table-4.ts';
import { table5 } from './table-5.ts';

table3();
if (hasData) {
  const rates = fedFunds(TRUE_START);
  table4(rates);
  table5();
  mkdirSync(join(root, 'docs/evidence/paper'), { recursive: true });
  figuresOf(rates).forEach((chart, index) => {
    const file = `docs/evidence/paper/figure-${index + 1}.svg`;
    writeFileSync(join(root, file), drawChart(chart));
    console.log(`Wrote ${file}`);
  });
} else {
  console.log(
    "Tables 4 and 5 and the figures need FRED's DFF series, as fred-dff.csv in the folder DRIFTLINE_DATA.",
  );
}
