import { fitModel, type FitSettings, type ModelName, models, simulate } from '@driftline/rates';
import { covers, mean, quantile, seeds } from '../summary.ts';

export interface Recovery {
  /** The share of paths that gave a fit. */
  fitted: number;
  /** The share of fits that J rejects at 5%; null for an untested model. */
  rejected: number | null;
  params: { name: string; truth: number; median: number; medianSe: number; coverage: number }[];
}

const median = (values: number[]): number => quantile(values, 0.5);

/** Fits a model to its own daily paths, at its default parameters, with the seeds 1, 2, … */
export function recover(
  model: ModelName,
  { paths, years, gmm }: { paths: number; years: number } & Pick<FitSettings, 'gmm'>,
): Recovery {
  const fits = seeds(paths)
    .map((seed) => fitModel(simulate({ model, length: 252 * years, seed, substeps: 2 }), { model, gmm }))
    .filter((fit) => fit.ok);
  const params = Object.entries(models[model].defaults).map(([name, truth]) => {
    const figures = fits.map((fit) => fit.params[name]).filter((figure) => figure !== null);
    return {
      name,
      truth,
      median: median(figures.map(({ value }) => value)),
      medianSe: median(figures.map(({ se }) => se ?? NaN)),
      coverage: mean(figures.map((figure) => covers(figure, truth))),
    };
  });
  const rejected = fits[0].df ? mean(fits.map((fit) => fit.rejected)) : null;
  return { fitted: fits.length / paths, rejected, params };
}
