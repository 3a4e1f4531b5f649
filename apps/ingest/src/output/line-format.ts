import { EstimateCsv } from '@driftline/files/estimate-csv';
import type { PipelineConfig } from '@driftline/pipeline';
import { type ModelName, models } from '@driftline/rates';
import type { Asked, Estimate } from '@driftline/rates/record';

/** What it takes to write an estimate's line on any thread. A CSV's columns follow from its `first` estimate. */
export type LineFormat = { name: 'ndjson' } | { name: 'csv'; hasOnlyDates: boolean; first?: Estimate };

/** Gives a table columns for all that was asked for, whatever its first estimate could tell. */
export function askedOf(config?: PipelineConfig): Asked {
  return {
    paramsOf: (model) => Object.keys(models[model as ModelName]?.defaults ?? {}),
    forecastSteps: config?.common.settings.forecastSteps,
    hasShift: Boolean(config?.common.settings.shift),
    hasBasket: [...(config?.baskets.keys() ?? [])].some((name) =>
      config?.forSymbol(name).plan.fields.includes('basket'),
    ),
  };
}

/** Gives each estimate's line. A CSV's header comes with the first line, unless `first` has already brought it. */
export function lineFormatter(format: LineFormat, config?: PipelineConfig): (estimate: Estimate) => string {
  if (format.name === 'ndjson') return (estimate) => `${JSON.stringify(estimate)}\n`;
  const csv = new EstimateCsv({ ...askedOf(config), hasOnlyDates: format.hasOnlyDates });
  if (format.first) csv.format(format.first);
  return (estimate) => csv.format(estimate);
}
