import type { Failure } from '@driftline/core';
import type { GmmMethod } from '@driftline/gmm';
import type { Grid } from '@driftline/numerics';
import { type Fitted, type Inference, underClustering } from './clustered-errors.ts';
import type { ModelInput } from './drift-line.ts';
import { identification } from './identification.ts';
import type { ModelCode } from './model-code.ts';
import type { FitSettings } from './model-fit.ts';
import type { Params, ShortRateModel } from './model.ts';
import { type Instruments, instrumentsOf } from './move-conditions.ts';
import type { MoveSummary } from './move-summary.ts';
import { screenVol } from './screening.ts';

/** All in which the default fit of a model and textbook GMM differ. */
export interface Procedure {
  method: GmmMethod;
  /** Given if α and β are held to the window's bias-corrected line. */
  fromLine?: ShortRateModel['fromLine'];
  /** The parameters that the solver seeks. */
  free: string[];
  /** The moments, with their weight matrix if that is not the efficient one. */
  moments(summary: MoveSummary): { instruments: Instruments; weight?: Grid };
  /** Why a solution is withheld, besides the reasons that hold for any. */
  screen(summary: ModelInput, params: Params): Failure<ModelCode> | undefined;
  inference(fit: Inference, summary: ModelInput, fitted: Fitted): Inference;
}

export function isTextbook({ moments, gmm }: FitSettings): boolean {
  return moments !== undefined || gmm !== undefined;
}

export function procedureOf(model: ShortRateModel, settings: FitSettings): Procedure {
  const { gmm = 'iterated', fix = {} } = settings;
  const unfixed = Object.keys(model.defaults).filter((name) => fix[name] === undefined);
  if (isTextbook(settings)) {
    return {
      method: gmm,
      free: unfixed,
      moments: (summary) => ({ instruments: instrumentsOf(model, summary) }),
      screen: () => undefined,
      inference: (fit) => fit,
    };
  }
  const free = unfixed.filter((name) => !(model.fromLine && ['alpha', 'beta'].includes(name)));
  return {
    method: 'one-step',
    fromLine: model.fromLine?.bind(model),
    free,
    moments: (summary) => identification(model, summary, free),
    screen: (summary, params) =>
      Object.keys(fix).length > 0 ? undefined : screenVol(model, summary, params),
    inference: underClustering,
  };
}
