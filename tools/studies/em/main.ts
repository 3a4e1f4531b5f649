// `npm run study:em -- [PART…]`: simulations that check the EM estimators against a known truth, as Markdown tables.
import { floorStudy } from './floor.ts';
import { type MissingCase, missingStudy } from './missing.ts';
import { distancesFromBatch, errorAfterChange, methods, truths } from './online.ts';
import { seeds, type Summary } from './summary.ts';

const imputations = ['mean score', 'hot deck'] as const;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const meanOf = ({ mean, error }: Summary): string => `${mean.toFixed(3)} ± ${error.toFixed(3)}`;
const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

function table(title: string, ...heads: string[]): void {
  console.log(`\n${title}\n`);
  row(...heads);
  row(...heads.map(() => '---'));
}

function online(): void {
  const title =
    'One pass over 100,000 rows: the worst distance from the batch maximum in ten seeds, in standard errors.';
  table(title, 'components', ...methods);
  for (const [name, truth] of Object.entries(truths)) {
    const runs = seeds(10).map((seed) => distancesFromBatch(truth, 100_000, seed));
    row(name, ...methods.map((method) => Math.max(...runs.map((run) => run[method])).toPrecision(2)));
  }
  table(
    'The mixture changes after 50,000 rows: the worst final error in ten seeds.',
    'half-life',
    ...methods,
  );
  for (const halfLife of [undefined, 2000]) {
    const worst = methods.map((method) =>
      Math.max(...seeds(10).map((seed) => errorAfterChange(method, 100_000, seed, halfLife))),
    );
    row(halfLife ?? 'none', ...worst.map((error) => error.toFixed(2)));
  }
}

function floor(): void {
  const title = 'A shadow rate with σ = 1, under the floor a third of the time: means of 300 daily paths.';
  const heads = ['unfloored β', 'plain β', '`floor` β', 'plain σ', '`floor` σ', 'coverage of α, β, σ'];
  table(title, 'β', 'years', 'at the floor', ...heads);
  for (const [beta, years] of [
    [2, 100],
    [2, 20],
    [0.5, 40],
  ]) {
    const { shadow, plain, floor, censoredShare, coverage } = floorStudy(
      { beta, years, stepsPerYear: 252 },
      300,
    );
    const means = [shadow.beta, plain.beta, floor.beta, plain.sigma, floor.sigma].map(meanOf);
    row(beta, years, percent(censoredShare), ...means, Object.values(coverage).map(percent).join(', '));
  }
}

function missing(): void {
  const title = 'The covariate x is missing depending on the outcome: means of 1,000 samples of 1,000 rows.';
  table(title, 'model', 'term', 'truth', 'complete cases', 'mean score', 'coverage', 'hot deck', 'coverage');
  const settings: MissingCase[] = [
    { family: 'linear', rows: 1000, complete: 0 },
    { family: 'logistic', rows: 1000, complete: 1 },
  ];
  for (const setting of settings) {
    const results = imputations.map((method) => missingStudy(method, setting, 1000).coefficients);
    results[0].forEach(({ truth, completeCases }, index) => {
      const cells = results.flatMap((each) => [meanOf(each[index].estimates), percent(each[index].coverage)]);
      row(setting.family, ['intercept', 'x', 'z'][index], truth, meanOf(completeCases), ...cells);
    });
  }
}

function bias(): void {
  const title = "Bias of x's linear slope, in its standard deviations: 100 samples of 4,000 rows.";
  table(
    title,
    'dimensions',
    'donors',
    ...imputations.flatMap((name) => [`${name} bias`, 'own estimate', 'noted']),
  );
  const wider = [5, 100, 400, 1000].map((donors) => ({ complete: 0, donors }));
  const deeper = [1, 3, 7].map((complete) => ({ complete, donors: 5 }));
  for (const strata of [...wider, ...deeper]) {
    const cells = imputations.flatMap((method) => {
      const { coefficients, noted } = missingStudy(method, { family: 'linear', rows: 4000, ...strata }, 100);
      const { truth, estimates, estimatedBias } = coefficients[1];
      const shifts = [estimates.mean - truth, estimatedBias].map((shift) =>
        (shift / estimates.sd).toFixed(2),
      );
      return [...shifts, percent(noted)];
    });
    row(strata.complete + 1, strata.donors, ...cells);
  }
}

const parts: Record<string, () => void> = { online, floor, missing, bias };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
if (unknown) {
  console.error(`There is no part "${unknown}". Choose from ${Object.keys(parts).join(', ')}.`);
  process.exit(2);
}
for (const name of chosen) parts[name]();
