import { diagonal, type Grid, zeros } from '@driftline/numerics';
import type { ShortRateModel } from './model.ts';
import { type Instruments, instrumentsOf } from './move-conditions.ts';
import type { MoveSummary } from './move-summary.ts';

/**
 * The moments of a default fit, and a weight matrix that picks as many of each kind as there are `free` parameters of
 * that kind. Those are then met exactly, so the model's vol is the realised one. The rest only test the model.
 */
export function identification(
  model: ShortRateModel,
  summary: MoveSummary,
  free: string[],
): { instruments: Instruments; weight: Grid } {
  const ofDrift = free.filter((name) => shapesDrift(model, name, summary.level)).length;
  const ofVol = free.length - ofDrift;
  const usual = instrumentsOf(model, summary);
  const instruments = {
    drift: model.fromLine ? 0 : Math.max(usual.drift, ofDrift),
    variance: Math.max(usual.variance, ofVol),
  };
  const picks = (picked: number, length: number): number[] =>
    zeros(length).map((_, at) => Number(at < picked));
  return {
    instruments,
    weight: diagonal([...picks(ofDrift, instruments.drift), ...picks(ofVol, instruments.variance)]),
  };
}

function shapesDrift(model: ShortRateModel, name: string, level: number): boolean {
  const { defaults, matching } = model;
  if (matching) return !['vol', 'logVolSlope'].includes(matching.free[Object.keys(defaults).indexOf(name)]);
  return (
    model.drift(level, { ...defaults, [name]: 1.1 * defaults[name] + 0.1 }) !== model.drift(level, defaults)
  );
}
