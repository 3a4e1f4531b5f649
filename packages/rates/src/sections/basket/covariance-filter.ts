import { DAY, type Failure, failure, type Restorable } from '@driftline/core';
import { zeros } from '@driftline/numerics';
import { checkObservation, checkStepsPerYear, moveBetween, settingsOf } from '../forecast/input.ts';
import { pack, unpack } from '../../packing.ts';
import { copyOf } from '../../plain-data.ts';
import { type Spacing, weekdayOf } from '../forecast/schedule.ts';
import { type Factor, factorsOf } from './factors.ts';
import { fitHullWhite, type HullWhite } from './hull-white.ts';
import { type JointMoves, learnMoves, newJointMoves } from './joint-moves.ts';
import { hasFigures, roundingVariance, WARM_UP } from './members.ts';
import { nextCovariance } from './next-covariance.ts';
import { newPreAveraging, preAverage, type PreAveraging } from './pre-averaging.ts';
import { ownShare } from './ridge.ts';
import { usualCovariance } from './running-covariances.ts';
import { addChanges, logVolsOf, newTenorVariances, type TenorVariances } from './tenor-variances.ts';
import { blockOf } from './triangle.ts';

/** What a `CovarianceFilter` is fed. */
export interface CovarianceFilterOptions extends Spacing {
  /** One for each member: in years, or null if it has none. */
  tenors: readonly (number | null)[];
}

/** One step's rates. */
export interface JointObservation {
  /** Epoch milliseconds, later than the last observation's. */
  time: number;
  /** One for each member, or NaN for one that is silent or has not started. */
  rates: ArrayLike<number>;
  /** The whole steps that lead up to it without a gap. 0 after a gap or a closure, which no move spans. */
  run: number;
}

/** How members are forecast to move over the next step. */
export interface CovarianceForecast {
  /** The positions of the members that have figures: those that are neither too new, long silent nor constant. */
  members: number[];
  /** Per root year. */
  vol: number[];
  /** Positive definite. */
  correlation: number[][];
  /** The first three principal components of the usual covariance, which is steadier than the forecast. */
  factors: Factor[];
}

interface State {
  latest: { time: number; rates: number[]; moves: number[] } | null;
  /** Each member's smallest move so far, or 0. Unused intraday, where rounding is averaged away. */
  ticks: number[];
  /** Null unless intraday. */
  blocks: PreAveraging | null;
  joint: JointMoves;
  variances: TenorVariances;
}

/** Intraday half-lives count this many times as many moves, as a move there spans minutes and not a day. */
const INTRADAY_STRETCH = 10;

/**
 * Forecasts the vols and correlations of several rates, and finds their factors and Hull-White's parameters. State is
 * O(n²) for n members, and so is a step on which none joins or is missing; a reading is O(n³). Results are in the
 * rates' unit. docs/methods/baskets.md states the model.
 */
export class CovarianceFilter implements Restorable {
  readonly #options: CovarianceFilterOptions;
  readonly #stretch: number;
  /** Each member's rank along the curve: by tenor if all have one, or else by position. */
  readonly #ranks: number[];
  #state: State;

  /** `original` is for `copy`, which would otherwise build a new state only to replace it. */
  constructor(options: CovarianceFilterOptions, original?: CovarianceFilter) {
    const { step, intraday } = settingsOf(options);
    const tenors = [...options.tenors];
    if (!tenors.every((tenor) => tenor === null || (tenor >= 0 && tenor < Infinity)))
      throw new RangeError(`tenors must be years or null, not ${tenors.join(', ')}`);
    this.#options = { step, intraday, tenors };
    this.#stretch = intraday ? INTRADAY_STRETCH : 1;
    this.#ranks = original ? original.#ranks : ranksOf(tenors);
    this.#state = original ? copyOf(original.#state) : newState(tenors.length, intraday);
  }

  /** Takes the next observation. A bad one is refused with a RangeError, and the state stays as it was. */
  update({ time, rates: given, run }: JointObservation): void {
    const { latest, ticks, blocks, joint, variances } = this.#state;
    const rates = Array.from(given);
    if (rates.length !== ticks.length)
      throw new RangeError(`there are ${rates.length} rates at time ${time}, for ${ticks.length} members`);
    for (const rate of rates)
      checkObservation({ time, rate: Number.isNaN(rate) ? 0 : rate, run }, latest?.time);
    const moves = rates.map((rate, member) =>
      latest && run > 0 ? moveBetween({ rate: latest.rates[member] }, rate) : NaN,
    );
    this.#state.latest = { time, rates, moves };
    if (!latest || run === 0) return;

    if (!blocks)
      moves.forEach((move, member) => {
        if (move) ticks[member] = Math.min(ticks[member] || Infinity, Math.abs(move));
      });
    const changes = blocks
      ? preAverage(blocks, moves, this.#options.step)
      : { moves, whole: moves, steps: 1 };
    if (!changes) return;
    const weekday = this.#weekdayOf(latest.time);
    learnMoves(joint, changes.moves, { ticks, weekday, stretch: this.#stretch, ranks: this.#ranks });
    addChanges(variances, changes, this.#stretch);
  }

  /** The forecast from the latest observation, or why there is none. It changes nothing. */
  read({ stepsPerYear }: { stepsPerYear: number }): CovarianceForecast | Failure<'few-members'> {
    checkStepsPerYear(stepsPerYear);
    const { latest, ticks, joint } = this.#state;
    const members = this.#withFigures();
    if (!latest || members.length === 0) {
      const moves = this.#options.intraday ? 'blocks of steps' : 'moves';
      return failure(
        'few-members',
        `No member has figures: each needs ${WARM_UP} ${moves}, and a recent change.`,
      );
    }
    const usual = blockOf(usualCovariance(joint.covariances).mean, members);
    const { variances, correlation } = nextCovariance(joint.covariances, {
      members,
      rounding: members.map((member, at) =>
        roundingVariance(joint.members[member], ticks[member], ownShare(usual, at)),
      ),
      weekday: this.#weekdayOf(latest.time),
      stretch: this.#stretch,
    });
    const moves = members.map((member) => latest.moves[member] || 0);
    return {
      members,
      vol: variances.map((variance) => Math.sqrt(stepsPerYear * variance)),
      correlation,
      factors: factorsOf(joint.eigenvectors, usual, moves),
    };
  }

  /** Hull-White's parameters from the vols across tenors, or why there are none. It changes nothing. */
  hullWhite({ stepsPerYear }: { stepsPerYear: number }): HullWhite | Failure<'few-tenors' | 'no-fit'> {
    checkStepsPerYear(stepsPerYear);
    const { variances } = this.#state;
    const tenorOf = (member: number): number => this.#options.tenors[member] ?? 0;
    const members = this.#withFigures()
      .filter((member) => tenorOf(member) > 0 && variances.products[member] > 0)
      .sort((a, b) => tenorOf(a) - tenorOf(b));
    return fitHullWhite({ tenors: members.map(tenorOf), ...logVolsOf(variances, members, stepsPerYear) });
  }

  /** A filter in the same state that shares nothing that changes. */
  copy(): CovarianceFilter {
    return new CovarianceFilter(this.#options, this);
  }

  snapshot(): unknown {
    return pack(this.#state);
  }

  restore(snapshot: unknown): void {
    const state = unpack(snapshot) as State;
    const [stored, wanted] = [state.ticks.length, this.#options.tenors.length];
    if (stored !== wanted)
      throw new RangeError(`the snapshot has ${stored} members, and this filter ${wanted}`);
    this.#state = state;
  }

  #withFigures(): number[] {
    return this.#state.joint.members.flatMap((member, at) => (hasFigures(member) ? at : []));
  }

  /** That of a move's start, which is known beforehand whatever holidays follow. */
  #weekdayOf(time: number): number {
    return this.#options.step === DAY ? weekdayOf(time) : 0;
  }
}

function ranksOf(tenors: (number | null)[]): number[] {
  const order = [...tenors.keys()];
  if (!tenors.includes(null)) order.sort((a, b) => Number(tenors[a]) - Number(tenors[b]));
  return tenors.map((_, member) => order.indexOf(member));
}

function newState(size: number, intraday: boolean): State {
  return {
    latest: null,
    ticks: zeros(size),
    blocks: intraday ? newPreAveraging(size) : null,
    joint: newJointMoves(size),
    variances: newTenorVariances(size),
  };
}
