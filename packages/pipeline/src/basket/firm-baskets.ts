import type { Observation, ObservationBatch } from '../observe/observation.ts';
import type { PipelineConfig } from '../options.ts';
import { Aligner } from './aligner.ts';
import { refusal } from './definition.ts';
import { alignerOptions, basketReject, joiningOf } from './membership.ts';
import { valueOf } from './messages.ts';
import type { ValuedStep } from './valuation.ts';
import { slotOf } from '../observe/clock.ts';

/** Adds the baskets' observations to their members', where only the latest of each can still be corrected. */
export class FirmBaskets {
  readonly #config: PipelineConfig;
  readonly #aligners = new Map<string, Aligner>();
  readonly #joined = new Set<string>();
  #made: ObservationBatch = { observations: [], rejects: [] };

  constructor(config: PipelineConfig) {
    this.#config = config;
    for (const name of config.baskets.keys()) this.#aligners.set(name, this.#newAligner(name));
  }

  push(batch: ObservationBatch): ObservationBatch {
    this.#made = { ...batch, observations: [], rejects: [...batch.rejects] };
    for (const observation of batch.observations) {
      const { symbol: member } = observation;
      this.#made.observations.push(observation);
      for (const name of this.#config.basketsOf(member)) {
        const aligner = this.#aligners.get(name) as Aligner;
        if (!this.#joined.has(member)) aligner.receive(joiningOf(this.#config, name, observation));
        aligner.receive(valueOf(observation, observation, observation));
      }
      this.#joined.add(member);
    }
    return this.#made;
  }

  end(): ObservationBatch {
    this.#made = { observations: [], rejects: [] };
    for (const aligner of this.#aligners.values()) aligner.end();
    return this.#made;
  }

  #newAligner(name: string): Aligner {
    /** The two latest, since a correction is valued from the one before. */
    let latest: (ValuedStep & { run: number })[] = [];
    const push = (observation: Observation): void => {
      const { time, rate, members: rates = [], clock, run: spans } = observation;
      if (Number.isNaN(rate)) return;
      const slot = slotOf(time, clock);
      const previous = latest.findLast((step) => step.slot < slot);
      const run = spans && previous ? previous.run + 1 : 0;
      this.#made.observations.push({ ...observation, run, corrects: latest.at(-1)?.slot === slot });
      latest = [...(previous ? [previous] : []), { slot, time, rate, rates, run }];
    };
    return new Aligner(name, alignerOptions(this.#config, name), {
      open: () => undefined,
      push,
      past: (slot) => (slot === latest.at(-1)?.slot ? latest : undefined),
      replace: ({ observations }) => observations.forEach(push),
      refuse: (problem) => {
        throw refusal(name, problem);
      },
      report: (problem) => this.#made.rejects.push(basketReject(name, problem)),
    });
  }
}
