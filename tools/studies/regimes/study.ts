// Whether regimes last on real rates, and are right on simulated ones.
import { percent, type Table } from '../report.ts';
import { given, mean, seeds } from '../summary.ts';
import {
  accuracy,
  batchFilter,
  type Chain,
  chainRecovery,
  drawChain,
  mixtureOf,
  replayChain,
  trueFilter,
} from './chains.ts';
import { type Mixture, mixtures, type Recovery, recoveryOf, regimesOf } from './mixtures.ts';
import { isStressed } from './replay.ts';
import { historyOf, tenors } from './treasuries.ts';

const chains: Chain[] = [
  { ratio: 4, stays: [500, 100] },
  { ratio: 3, stays: [100, 50] },
  { ratio: 2, stays: [200, 50] },
  { ratio: 1.5, stays: [250, 100] },
  { ratio: 2, stays: [50, 20] },
  { ratio: 3, stays: [20, 10] },
];
const WINDOW = 1440;
const periods = {
  '15 Sep to 31 Oct 2008': ['2008-09-15', '2008-10-31'],
  '9 to 20 Mar 2020': ['2020-03-09', '2020-03-20'],
  'Sep to Dec 2017': ['2017-09-01', '2017-12-31'],
  'all days': [],
};

export async function treasuriesStudy(): Promise<Record<string, Table>> {
  const table: Table = [['tenor', ...Object.keys(periods), 'switches a year', 'from 2000']];
  for (const [tenor, column] of Object.entries(tenors)) {
    const between = await historyOf(column);
    const shares = Object.values(periods).map((period) => percent(between(...period).stressed));
    table.push([
      tenor,
      ...shares,
      ...[between(), between('2000')].map((all) => all.switchesPerYear.toFixed(1)),
    ]);
  }
  return {
    'Treasury yields: the share of days out of the calm state, and how often the state changes.': table,
  };
}

export async function chainsStudy(): Promise<Record<string, Table>> {
  const table: Table = [
    ['vol ratio', 'stays', '`state`', 'statsmodels', 'true parameters', '`stay` at the end'],
  ];
  for (const chain of chains) {
    const paths = seeds(4).map((seed) => drawChain(chain, 5000, seed));
    const runs = [];
    for (const path of paths) runs.push(await replayChain(path));
    const filters = [
      runs.map((run) => run.map(isStressed)),
      batchFilter(paths),
      paths.map((path) => trueFilter(chain, path)),
    ];
    const scores = filters.map((states) =>
      states ? percent(mean(paths.map((path, at) => accuracy(path, states[at])))) : 'not installed',
    );
    const last = runs.flatMap((run) => given(run.at(-1)?.regimes).components);
    const stays = ['calm', 'stressed'].map((name) =>
      mean(last.flatMap((component) => (component.name === name && component.stay) || [])).toFixed(0),
    );
    table.push([chain.ratio, chain.stays.join(', '), ...scores, stays.join(', ')]);
  }
  return { 'Two-state chains: the share of steps with the right state, over four paths of 5,000.': table };
}

export function mixturesStudy(): Record<string, Table> {
  const headings = ['right names', 'component', 'truth', 'mean weight, vol', 'coverage'];
  const independent = mixtures.flatMap((mixture) => {
    const fits = seeds(100).map((seed) => regimesOf(mixture, WINDOW, seed));
    return rowsOf([], mixture, recoveryOf(mixture, fits));
  });
  const clustered = chains.flatMap((chain) =>
    rowsOf([chain.stays.join(', ')], mixtureOf(chain), chainRecovery(chain, WINDOW)),
  );
  return {
    'Independent moves, 100 paths of 1,440. Means and 95% coverage are over the paths with the right names.':
      [headings, ...independent],
    'The same for two-state chains.': [['stays', ...headings], ...clustered],
  };
}

function rowsOf(labels: Table[number], mixture: Mixture, { named, components }: Recovery): Table {
  return Object.entries(mixture).map(([name, truth], at) => {
    const { weight, vol, coverage } = components[at];
    return [
      ...[...labels, percent(named)].map((label) => (at === 0 ? label : '')),
      name,
      truth.map((value) => Number(value.toFixed(3))).join(', '),
      `${weight.toFixed(3)}, ${vol.toFixed(2)}`,
      coverage.map((share) => percent(share)).join(', '),
    ];
  });
}
