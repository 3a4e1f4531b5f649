import { fitModel, type ModelName, models, simulate } from '@driftline/rates';

export interface Design {
  paths: number;
  years: number;
}

export interface Recovery {
  /** The share of paths that gave a fit. */
  fitted: number;
  /** The share of fits that J rejects at 5%; null for an untested model. */
  rejected: number | null;
  params: { name: string; truth: number; median: number; medianSe: number; coverage: number }[];
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const share = <Item>(items: Item[], holds: (item: Item) => boolean): number =>
  items.filter(holds).length / items.length;

/** Fits a model to its own daily paths, at its default parameters, with the seeds 1, 2, … */
export function recover(model: ModelName, { paths, years }: Design): Recovery {
  const fits = Array.from({ length: paths }, (_, path) =>
    fitModel(simulate({ model, length: 252 * years, seed: path + 1, substeps: 2 }), { model }),
  ).filter((fit) => fit.ok);
  const params = Object.entries(models[model].defaults).map(([name, truth]) => {
    const figures = fits.map((fit) => fit.params[name]).filter((figure) => figure !== null);
    return {
      name,
      truth,
      median: median(figures.map(({ value }) => value)),
      medianSe: median(figures.map(({ se }) => se ?? NaN)),
      coverage: share(figures, ({ low, high }) => (low ?? -Infinity) <= truth && truth <= (high ?? Infinity)),
    };
  });
  return {
    fitted: fits.length / paths,
    rejected: fits[0].df ? share(fits, (fit) => fit.rejected) : null,
    params,
  };
}
