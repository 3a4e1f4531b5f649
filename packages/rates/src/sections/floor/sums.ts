import { Moments, type Summary } from '@driftline/core';
import { Lattice } from '@driftline/kernel';
import { sumOf } from '@driftline/numerics';
import { Sums } from '../../features/sums.ts';
import type { Moves } from '../../path.ts';
import type { Statistic } from '../../section.ts';
import { isRoundingError, trueMove } from '../../features/true-move.ts';

const PARTS = ['free', 'hits', 'gaps'] as const;

/** One-step moves, sorted by where they start and end against a floor. */
export class FloorSums implements Summary<Record<string, unknown>> {
  /** Moves that start and end above the floor. */
  readonly free = new Lattice();
  /** Moves that start above it and end on it. They start close to it, so few pages resolve them. */
  readonly hits = new Lattice({ pages: 8 });
  /** How far under the floor the rate was, after every move that ended on or under it. */
  readonly gaps = new Moments();
  /** Moves that leave the floor: they weigh in the shares, but where they truly started is not known. */
  departures = 0;

  add({ columns: [levels, moves], weights }: Moves, floor: number): void {
    const [free, hits, held] = [0, 1, 2].map((): number[] => []);
    const heightAfter = (row: number): number => {
      const height = levels[row] + moves[row] - floor;
      return isRoundingError(height, Math.max(Math.abs(levels[row]), Math.abs(floor))) ? 0 : height;
    };
    for (let row = 0; row < levels.length; row++) {
      const startsAbove = trueMove(floor, levels[row]) > 0;
      if (heightAfter(row) <= 0) {
        held.push(row);
        if (startsAbove) hits.push(row);
      } else if (startsAbove) free.push(row);
      else this.departures += weights ? weights[row] : 1;
    }
    const pick = (rows: number[], of: Float64Array): Float64Array =>
      new Float64Array(rows.map((row) => of[row]));
    this.free.updateBatch([pick(free, levels), pick(free, moves)], weights && pick(free, weights));
    this.hits.updateBatch([pick(hits, levels), pick(hits, moves)], weights && pick(hits, weights));
    this.gaps.updateBatch(
      [new Float64Array(held.map((row) => -heightAfter(row)))],
      weights && pick(held, weights),
    );
  }

  merge(later: FloorSums): void {
    for (const part of PARTS) (this[part] as Summary).merge(later[part]);
    this.departures += later.departures;
  }

  decay(factor: number): void {
    for (const part of PARTS) this[part].decay(factor);
    this.departures *= factor;
  }

  snapshot(): Record<string, unknown> {
    return {
      ...Object.fromEntries(PARTS.map((part) => [part, this[part].snapshot()])),
      departures: this.departures,
    };
  }

  restore(snapshot: Record<string, unknown>): void {
    for (const part of PARTS) (this[part] as Summary).restore(snapshot[part]);
    this.departures = snapshot.departures as number;
  }
}

export function floorSums(floor: number): Statistic<FloorSums> {
  return {
    name: `floor:${floor}`,
    create: () => new FloorSums(),
    fold: (sums, { moves }) => sums.add(moves, floor),
  };
}

/** The weight of the moves that start above the floor, kept for as long as their `squareSums` have been. */
export function weightAbove(floor: number): Statistic<Sums<{ weight: number }>> {
  return {
    name: `weight-above:${floor}`,
    create: () => new Sums({ weight: 0 }),
    fold(sums, { moves: { columns, weights } }) {
      const above = columns[0].map((level, row) => (trueMove(floor, level) > 0 ? (weights?.[row] ?? 1) : 0));
      sums.add({ weight: sumOf(above) });
    },
  };
}
