import type { Failure } from '@driftline/core';
import { estimateRates } from './estimate-rates.ts';
import type { ModelCode } from './models/model-code.ts';
import type { ModelFit } from './models/model-fit.ts';
import { ModelGmm, type ModelGmmOptions } from './models/model-gmm.ts';
import type { Section } from './section.ts';
import { dataOf, dataInputs } from './sections/models/data.ts';

/** A model fitted to one array of evenly spaced rates, as an estimate's `models` would have it. */
export function fitModel(rates: ArrayLike<number>, options: ModelGmmOptions): ModelFit | Failure<ModelCode> {
  const estimator = new ModelGmm(options);
  let fit = estimator.read();
  const section: Section = {
    needs: () => dataInputs(options),
    read(context) {
      fit = estimator.refresh(dataOf(context, options));
      return {};
    },
  };
  if (rates.length > 0) estimateRates(rates, { stepsPerYear: options.stepsPerYear }, [section]);
  return fit;
}
