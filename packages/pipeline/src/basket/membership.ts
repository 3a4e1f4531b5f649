import type { Tick } from '@driftline/schema';
import type { PipelineConfig } from '../options.ts';
import type { AlignerOptions } from './aligner.ts';
import type { Definition } from './definition.ts';
import type { Joining, Message } from './messages.ts';
import type { Observation } from '../observe/observation.ts';

/** A file may list one symbol's ticks for this many steps before the next symbol's. */
const FILE_PATIENCE = 2048;

export function alignerOptions(config: PipelineConfig, name: string, isForwarded = false): AlignerOptions {
  return {
    grace: config.grace,
    patience: isForwarded ? 'mark' : config.live ? 'grace' : FILE_PATIENCE,
    settling: !config.forSymbol(name).settings.step,
  };
}

export function joiningOf(
  config: PipelineConfig,
  name: string,
  { symbol: member, clock, covariateNames }: Pick<Observation, 'symbol' | 'clock' | 'covariateNames'>,
): Joining {
  return {
    kind: 'join',
    member,
    definition: config.baskets.get(name) as Definition,
    clock: { ...clock },
    covariateNames,
  };
}

/** A message in the form in which it travels, and is journalled, with other ticks. */
export function forwardedTick(basket: string, message: Message): Tick {
  return { symbol: basket, time: 0, rate: 0, forBasket: message };
}
