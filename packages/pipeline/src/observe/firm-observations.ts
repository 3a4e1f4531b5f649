import { slotOf } from './clock.ts';
import { inOrder, type Observation, type ObservationBatch, reject } from './observation.ts';

/** Holds back each symbol's provisional observations until they are firm, and drops those that are taken back. */
export class FirmObservations {
  readonly #waiting = new Map<string, Observation[]>();

  push(given: ObservationBatch): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [...given.rejects] };
    inOrder(
      given,
      (observation) => {
        const { symbol, provisional } = observation;
        if (provisional === undefined && !this.#waiting.has(symbol))
          return void batch.observations.push(observation);
        const waiting = this.#waiting.get(symbol) ?? [];
        this.#waiting.set(symbol, waiting);
        waiting.push(observation);
        for (const firm of this.#takeBefore(symbol, provisional ?? Infinity)) batch.observations.push(firm);
      },
      (revision) => {
        const { symbol } = revision;
        if (revision.kind === 'restate') reject(batch, revision.tick, 'late', 'its step has been used');
        else if (revision.kind === 'take-back')
          this.#waiting.set(symbol, this.#takeBefore(symbol, revision.fromSlot));
        else if (revision.kind === 'retire')
          for (const firm of this.#takeBefore(symbol, Infinity)) batch.observations.push(firm);
      },
    );
    return batch;
  }

  end(): ObservationBatch {
    return { observations: [...this.#waiting.values()].flat(), rejects: [] };
  }

  #takeBefore(symbol: string, slot: number): Observation[] {
    const waiting = this.#waiting.get(symbol) ?? [];
    const count = waiting.findIndex(({ time, clock }) => slotOf(time, clock) >= slot);
    if (count >= 0) return waiting.splice(0, count);
    this.#waiting.delete(symbol);
    return waiting;
  }
}
