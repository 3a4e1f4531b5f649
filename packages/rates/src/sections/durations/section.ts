import { KaplanMeier, medianSurvival, survivalAt, type SurvivalCurve } from '@driftline/em';
import { numeric, option } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import * as z from 'zod';
import type { Path } from '../../path.ts';
import type { ContextOf, Section } from '../../section.ts';
import { historyOf, KEEPS } from '../../features/history.ts';
import { trueMove } from '../../features/true-move.ts';
import { durations as declaration } from './declaration.ts';

type Durations = NonNullable<Estimate['durations']>;

const options = {
  threshold: option(numeric(z.number().positive('expected a number above zero')).optional(), {
    value: 'X',
    help: 'the move that ends a spell, for --with durations; chosen from the data if not given',
  }),
};

/** A stretch over which the rate stayed within the threshold of where the stretch began. */
interface Spell {
  steps: number;
  /** False if a gap, a closure or the window's end came first. */
  ended: boolean;
  weight: number;
}

/** A rate that is unchanged on more of its steps than this is set by hand, so any change counts. */
const ADMINISTERED_SHARE = 0.8;
/** For other rates the threshold is near this many root mean squared moves. */
const TYPICAL_MOVES = 3;
/** 5.35 − 5.10 falls just short of 0.25 in floating point. */
const SLACK = 1 - 1e-7;

/** How long the rate takes to move by a threshold, as a Kaplan-Meier curve of the spells between such moves. */
export const durationsSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  onRequest: 'durations',
  keeps: KEEPS,
  read: (context) => ({ durations: readDurations(context) }),
};

function readDurations(context: ContextOf<typeof declaration>): Durations | null {
  const path = historyOf(context, 'durations');
  const threshold = context.settings.threshold ?? defaultThreshold(path);
  if (threshold === null) {
    context.note(
      'no-moves',
      'durations',
      'The rate has not moved, so no threshold can be chosen: give --threshold.',
    );
    return null;
  }
  const all = spellsOf(path, threshold);
  const age = all[all.length - 1].steps;
  const spells = all.filter(({ steps }) => steps > 0);
  const curve = curveAfter(spells, 0);
  if (!curve) {
    context.note('few-moves', 'durations', 'No two observations are one step apart.');
    return null;
  }

  const censored = spells.filter(({ ended }) => !ended).length;
  const onward = curveAfter(spells, age);
  const [median, medianRemaining] = [medianSurvival(curve), onward && medianSurvival(onward)];
  if (censored === spells.length) {
    context.note(
      'all-censored',
      'durations',
      'The rate never moved by the threshold, so every spell is censored.',
    );
  } else if (!median || !medianRemaining) {
    const field = median ? 'durations.medianRemaining' : 'durations.median';
    context.note('beyond-data', field, 'Too few such spells were seen to end for a median.');
  }
  const survival = sampled(curve);
  return { threshold, spells: spells.length, censored, median, age, medianRemaining, survival };
}

function defaultThreshold({ rate, run, weight }: Path): number | null {
  let [total, unchanged, squares, smallest] = [0, 0, 0, Infinity];
  for (let end = 1; end < rate.length; end++) {
    if (run[end] === 0) continue;
    const size = Math.abs(trueMove(rate[end - 1], rate[end]));
    const w = weight ? weight[end] : 1;
    total += w;
    squares += w * size * size;
    if (size === 0) unchanged += w;
    else if (size < smallest) smallest = size;
  }
  if (smallest === Infinity) return null;
  if (unchanged > ADMINISTERED_SHARE * total || !(squares > 0)) return Number(smallest.toPrecision(8));
  // A round number, so that it is readable and seldom changes from one estimate to the next.
  const typical = TYPICAL_MOVES * Math.sqrt(squares / total);
  const power = Math.floor(Math.log10(typical));
  const digit = [1, 2, 5, 10][
    [Math.SQRT2, Math.sqrt(10), Math.sqrt(50), Infinity].findIndex((edge) => typical < edge * 10 ** power)
  ];
  return Number(`${digit}e${power}`);
}

/** The last spell is the current one. It may have no steps yet, as may one that a gap follows. */
function spellsOf({ rate, run, weight }: Path, threshold: number): Spell[] {
  const spells: Spell[] = [];
  let start = 0;
  const close = (end: number, ended: boolean): void => {
    spells.push({ steps: end - start, ended, weight: weight ? weight[end] : 1 });
  };
  for (let end = 1; end < rate.length; end++) {
    if (run[end] === 0) close(end - 1, false);
    else if (Math.abs(rate[end] - rate[start]) >= SLACK * threshold) close(end, true);
    else continue;
    start = end;
  }
  close(rate.length - 1, false);
  return spells;
}

/** The curve of the time left to spells that have outlasted `age`. */
function curveAfter(spells: Spell[], age: number): SurvivalCurve | null {
  const older = spells.filter(({ steps }) => steps > age);
  const column = (of: (spell: Spell) => number): Float64Array => new Float64Array(older.map(of));
  const estimator = new KaplanMeier();
  estimator.updateBatch(
    [column(() => 0), column(({ steps }) => steps - age), column(({ ended }) => Number(ended))],
    column(({ weight }) => weight),
  );
  return estimator.read();
}

/** The curve at 1, 2, 5, 10, 20, 50 … steps, as far as the longest spell. Before any spell ends it has no lower edge. */
function sampled(curve: SurvivalCurve): Durations['survival'] {
  const points: Durations['survival'] = [];
  for (let decade = 1; decade <= curve.horizon; decade *= 10) {
    for (const steps of [decade, 2 * decade, 5 * decade]) {
      const at = steps <= curve.horizon ? survivalAt(curve, steps) : null;
      if (!at) break;
      const { survival: value, low, high, se } = at;
      points.push({
        steps,
        probability: value === 1 ? { value, low: null, high } : { value, low, high, se },
      });
    }
  }
  return points;
}
