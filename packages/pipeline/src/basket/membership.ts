import type { Reject, Tick } from '@driftline/schema';
import type { PipelineConfig } from '../options.ts';
import type { AlignerOptions } from './aligner.ts';
import { type Definition, refusal } from './definition.ts';
import type { Joining, Message } from './messages.ts';
import type { Observation } from '../observe/observation.ts';

/**
 * A file may list one symbol's ticks for this many steps before the next symbol's: a month of minutes. It is fewer if
 * estimates fall due on the way, since those of all the steps that have waited are made at once.
 */
const FILE_LAG = { final: 50_000, periodic: 2048 };

export function alignerOptions(config: PipelineConfig, name: string, isForwarded = false): AlignerOptions {
  const { step, stepsPerYear, every } = config.forSymbol(name).settings;
  return {
    grace: config.grace,
    waitsFor: isForwarded ? 'mark' : config.live ? 'grace' : FILE_LAG[every ? 'periodic' : 'final'],
    settling: !step,
    stepsPerYear,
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

export function basketReject(basket: string, problem: string): Reject {
  return { reason: 'bad-basket', message: refusal(basket, problem).message };
}
