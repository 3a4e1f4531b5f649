// `npm run study:gmm`: does each model recover itself, does J keep its level, and does GMM gain on single moments?
import { modelNames } from '@driftline/rates';
import { compareEstimators, populations } from './efficiency.ts';
import { recover } from './recovery.ts';

const design = { paths: 1000, years: 100 };
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const printRow = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
function printHead(title: string, cells: string[]): void {
  console.log(`\n${title}\n`);
  [cells, cells.map(() => '---')].forEach(printRow);
}

printHead(`${design.paths} daily paths of ${design.years} years from each model`, [
  'model',
  'fitted',
  'J rejects',
  'parameter: truth → median (coverage of its 95% interval)',
]);
for (const model of modelNames) {
  const { fitted, rejected, params } = recover(model, design);
  const recovered = params.map(
    ({ name, truth, median, coverage }) =>
      `${name} ${+truth.toPrecision(3)} → ${median.toPrecision(3)} (${percent(coverage)})`,
  );
  printRow([
    model,
    percent(fitted),
    rejected === null ? 'untested' : percent(rejected),
    recovered.join(', '),
  ]);
}

const sampling = { samples: 2000, size: 5000 };
printHead(
  `Mean θ and variance θ²: n × mean squared error (theory), ${sampling.samples} samples of ${sampling.size}`,
  ['population', 'first moment', 'second moment', 'GMM'],
);
for (const [name, { draw, theory }] of Object.entries(populations)) {
  const errors = compareEstimators(draw, sampling);
  const cells = (['mean', 'square', 'gmm'] as const).map(
    (key) => `${errors[key].toFixed(3)} (${theory[key].toFixed(3)})`,
  );
  printRow([name, ...cells]);
}
