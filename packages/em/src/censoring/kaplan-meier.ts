import { asColumns, checkBatch, type Columns, type MergeableEstimator } from '@driftline/core';
import { effectiveCount } from '@driftline/numerics';
import { checkCount } from '../engine/model.ts';
import { productLimit, type RiskSet, type SurvivalCurve } from './survival-curve.ts';

type Spell = [entry: number, exit: number, event: number];
type Cell = [entered: number, censored: number, events: number];

export interface KaplanMeierSnapshot {
  bits: number | null;
  squaredWeight: number;
  horizon: number;
  cells: [time: number, cell: Cell][];
}

const [ENTERED, CENSORED, EVENTS] = [0, 1, 2];
/** The precision that times are first cut to, in significant bits. */
const MOST_BITS = 40;

/**
 * The Kaplan-Meier curve of spells (entry, exit, event). A spell is at risk over (entry, exit], so an entry above 0 is
 * a late one; event is 1 if it ended at `exit` and 0 if it was censored there.
 *
 * It is exact up to `times` distinct times (default 4,096). Past that, times keep as many significant bits as fit: those
 * between two such grid times are pooled as in a life table, with entries and censorings at risk for half of it.
 * The grid depends on the set of times alone, so merges are exact. O(1) a row.
 */
export class KaplanMeier implements MergeableEstimator<Spell, SurvivalCurve | null, KaplanMeierSnapshot> {
  readonly #most: number;
  #bits = Infinity;
  #squaredWeight = 0;
  #horizon = 0;
  /** By time. A pooled cell stands at its interval's midpoint. */
  #cells = new Map<number, Cell>();

  constructor({ times = 4096 } = {}) {
    checkCount('times', times, 16);
    this.#most = times;
  }

  update(...spell: Spell): void {
    this.updateBatch(asColumns(spell));
  }

  updateBatch(columns: Columns<Spell>, weights?: Float64Array): void {
    checkBatch(columns, weights);
    const [entries, exits, events] = columns;
    entries.forEach((entry, row) => {
      if (!(entry >= 0 && exits[row] > entry)) {
        throw new RangeError(
          `a spell needs 0 ≤ entry < exit, but runs from ${entry} to ${exits[row]} at row ${row}`,
        );
      }
      if (events[row] !== 0 && events[row] !== 1) throw new RangeError(`event must be 0 or 1 at row ${row}`);
    });
    for (let row = 0; row < entries.length; row++) {
      const weight = weights ? weights[row] : 1;
      if (weight === 0) continue;
      this.#cellAt(entries[row])[ENTERED] += weight;
      this.#cellAt(exits[row])[events[row] ? EVENTS : CENSORED] += weight;
      this.#squaredWeight += weight * weight;
      this.#horizon = Math.max(this.#horizon, exits[row]);
      this.#keepBudget();
    }
  }

  merge(later: KaplanMeier): void {
    if (later.#bits < this.#bits) this.#regrid(later.#bits);
    this.#addCells(later.#cells);
    this.#squaredWeight += later.#squaredWeight;
    this.#horizon = Math.max(this.#horizon, later.#horizon);
    this.#keepBudget();
  }

  decay(factor: number): void {
    for (const cell of this.#cells.values()) cell.forEach((weight, index) => (cell[index] = weight * factor));
    this.#squaredWeight *= factor * factor;
  }

  /** Null before any spell. Weights are scaled to sum to Kish's effective count. */
  read(): SurvivalCurve | null {
    if (!(this.#squaredWeight > 0)) return null;
    const latestFirst = [...this.#cells].sort((a, b) => b[0] - a[0]);
    const weight = latestFirst.reduce((sum, [, cell]) => sum + cell[ENTERED], 0);
    const scale = effectiveCount({ weight, squaredWeight: this.#squaredWeight }) / weight;
    const sets: RiskSet[] = [];
    // Counted from the end, so that the small risk sets there are not the difference of large sums.
    let present = 0;
    for (const [time, [entered, censored, events]] of latestFirst) {
      present += censored + events - entered;
      if (events === 0) continue;
      const spacing = this.#spacingAt(time);
      const pooled = spacing > 0 && time % spacing !== 0;
      const atRisk = Math.max(pooled ? present + (entered - censored) / 2 : present, events);
      const end = pooled ? Math.min(time + spacing / 2, this.#horizon) : time;
      sets.push({ time: end, atRisk: scale * atRisk, events: scale * events });
    }
    // A pooled interval can end where an exact time stands; the later step then holds both.
    const steps = productLimit(sets.reverse()).filter(
      ({ time }, index, all) => time !== all[index + 1]?.time,
    );
    return { steps, horizon: this.#horizon, pooled: this.#bits < Infinity };
  }

  snapshot(): KaplanMeierSnapshot {
    return {
      bits: this.#bits < Infinity ? this.#bits : null,
      squaredWeight: this.#squaredWeight,
      horizon: this.#horizon,
      cells: [...this.#cells].map(([time, cell]) => [time, [...cell]]),
    };
  }

  restore({ bits, squaredWeight, horizon, cells }: KaplanMeierSnapshot): void {
    this.#bits = bits ?? Infinity;
    this.#squaredWeight = squaredWeight;
    this.#horizon = horizon;
    this.#cells = new Map(cells.map(([time, cell]) => [time, [...cell]]));
  }

  /** The distance between the grid times around `time`; 0 while times are exact. */
  #spacingAt(time: number): number {
    if (this.#bits === Infinity || time === 0) return 0;
    const octave = 2 ** Math.floor(Math.log2(time));
    // The logarithm of a number just under a power of two rounds up.
    return (octave > time ? octave / 2 : octave) / 2 ** this.#bits;
  }

  #cellAt(time: number): Cell {
    const spacing = this.#spacingAt(time);
    const past = spacing > 0 ? time % spacing : 0;
    const key = past === 0 ? time : time - past + spacing / 2;
    let cell = this.#cells.get(key);
    if (!cell) this.#cells.set(key, (cell = [0, 0, 0]));
    return cell;
  }

  #addCells(cells: Map<number, Cell>): void {
    for (const [time, source] of cells) {
      const cell = this.#cellAt(time);
      source.forEach((weight, index) => (cell[index] += weight));
    }
  }

  #keepBudget(): void {
    while (this.#cells.size > this.#most && this.#bits > 0) this.#regrid(Math.min(this.#bits - 1, MOST_BITS));
  }

  #regrid(bits: number): void {
    const finer = this.#cells;
    this.#bits = bits;
    this.#cells = new Map();
    this.#addCells(finer);
  }
}
