import { concatWith, defer, map, of, type OperatorFunction } from 'rxjs';
import type { ObservationBatch } from './observe/observation.ts';
import { FirmObservations } from './observe/firm-observations.ts';
import { type PipelineConfig, type PipelineOptions, resolvePipeline } from './options.ts';
import { type EstimateBatch, PipelineState } from './state/pipeline-state.ts';
import { batchOf, type TickInput } from './tick-input.ts';
import { FirmBaskets } from './basket/firm-baskets.ts';

/** Options, for state made anew on each subscription, or a state of your own. */
export type PipelineSource = PipelineOptions | PipelineState;

/** Options are checked at once, not on subscription. */
function withState<In, Out>(
  given: PipelineSource,
  operator: (state: PipelineState) => OperatorFunction<In, Out>,
): OperatorFunction<In, Out> {
  if (given instanceof PipelineState) return operator(given);
  const config = resolvePipeline(given);
  return (source) => defer(() => source.pipe(operator(new PipelineState(config))));
}

/** One batch out for each batch in, and one more when the source completes. */
function mapAndFlush<In, Out>(each: (batch: In) => Out, end: () => Out): OperatorFunction<In, Out> {
  return (source) => source.pipe(map(each), concatWith(defer(() => of(end()))));
}

/** Ticks to one observation per symbol and step. Every tick is used, or appears in `revisions` or `rejects`. */
export function toObservations(given: PipelineSource = {}): OperatorFunction<TickInput, ObservationBatch> {
  return withState(given, (state) =>
    mapAndFlush(
      (input: TickInput) => state.observe(batchOf(input)),
      () => state.observeEnd(),
    ),
  );
}

/**
 * Leaves only observations in order of time, for a reader that cannot change the past. Those after a leap in time wait
 * until they can no longer be taken back, and a backdated fixing is rejected as late.
 */
export function withoutRevisions(): OperatorFunction<ObservationBatch, ObservationBatch> {
  return (source) =>
    defer(() => {
      const firm = new FirmObservations();
      return source.pipe(
        mapAndFlush(
          (batch) => firm.push(batch),
          () => firm.end(),
        ),
      );
    });
}

/** After `withoutRevisions`, adds the baskets' own observations. `toEstimates` needs no such step. */
export function withBaskets(config: PipelineConfig): OperatorFunction<ObservationBatch, ObservationBatch> {
  return (source) =>
    defer(() => {
      const baskets = new FirmBaskets(config);
      return source.pipe(
        mapAndFlush(
          (batch) => baskets.push(batch),
          () => baskets.end(),
        ),
      );
    });
}

/** Observations to the estimates that fall due, and one `final` estimate per symbol on completion. */
export function toEstimates(given: PipelineSource = {}): OperatorFunction<ObservationBatch, EstimateBatch> {
  return withState(given, (state) =>
    mapAndFlush(
      (batch) => state.estimate(batch),
      () => state.estimateEnd(),
    ),
  );
}

/**
 * The whole pipeline. It is synchronous and runs on event time alone, so the same ticks and options give the same
 * estimates however they are batched.
 */
export function estimate(given: PipelineSource = {}): OperatorFunction<TickInput, EstimateBatch> {
  return withState(given, (state) => (source) => source.pipe(toObservations(state), toEstimates(state)));
}
