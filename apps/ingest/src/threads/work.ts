import { lengthOf } from '@driftline/core';
import type { Observation, PipelineConfig } from '@driftline/pipeline';

/** Each section of an estimate takes about as long as this many observations. */
const SECTION_WORK = 4;

/** Roughly what an observation costs with its share of the estimates, where one with no estimate costs 1. */
export function workOf(config: PipelineConfig, { symbol, time, clock }: Observation): number {
  const { plan, settings } = config.forSymbol(symbol);
  const { every, emitFrom } = settings;
  if (!every || time < (emitFrom?.first ?? -Infinity)) return 1;
  const estimates = every === 'step' ? 1 : Math.min(clock.step / lengthOf(every), 1);
  return 1 + estimates * SECTION_WORK * plan.sections.length;
}
