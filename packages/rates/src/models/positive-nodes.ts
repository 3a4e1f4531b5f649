import { failure, type Failure } from '@driftline/core';
import type { Nodes } from '@driftline/kernel';
import type { ModelCode } from './model-code.ts';

/** Under exponential forgetting, levels that together weigh less than this share of a typical row are forgotten. */
const FORGOTTEN = 1e-3;

/** What is known of a window's rates beyond its lattice, which holds only those that start a move. */
export interface Observed {
  min: number;
  /** How many there are, and the latest of them. */
  count: number;
  latest: Float64Array;
}

/** The nodes of `rate + shift`, all above zero, for a model of positive rates; or why there are none. */
export function positiveNodes(nodes: Nodes, shift: number, observed?: Observed): Nodes | Failure<ModelCode> {
  const min = Math.min(nodes.min, observed?.min ?? Infinity);
  if (min + shift > 0)
    return shifted(nodes.levels[0] < nodes.spacing - shift ? startAtMinimum(nodes) : nodes, shift);

  const inside = nodes.levels.findIndex((level) => level + shift > 1e-6 * nodes.spacing);
  let outside = 0;
  for (let node = 0; node < (inside < 0 ? nodes.levels.length : inside); node++)
    outside += nodes.sums[0][node];
  const typical = nodes.squaredWeight / nodes.weight;
  const latestInside = (observed?.latest.at(-1) ?? Infinity) + shift > 0;
  if (typical !== 1 && outside < FORGOTTEN * typical && latestInside)
    return shifted(from(nodes, inside), shift);

  const count = observed?.latest.filter((rate) => rate + shift <= 0).length;
  const known = observed?.latest.length === observed?.count && count;
  const rates = known ? `${count} ${count === 1 ? 'is' : 'are'}` : 'some are';
  return failure(
    'needs-positive',
    `The model needs positive rates, and ${rates} at or below zero${shift ? ' after the shift' : ''}. ` +
      `The lowest rate is ${Number(min.toPrecision(6))}. Try --shift ${sufficientShift(min, nodes.max)}: a shift ` +
      'that barely clears zero lets a few rates rule the fit. The parameters, gamma above all, depend on the shift.',
  );
}

/** A round shift with room to spare. One that barely cleared zero would leave a few rates to rule the fit. */
function sufficientShift(min: number, max: number): number {
  const enough = -min + Math.max(max - min, Math.abs(min)) / 10;
  const digit = 10 ** Math.floor(Math.log10(Math.abs(enough) || 1));
  return Number((Math.ceil(enough / digit - 1e-9) * digit).toPrecision(2));
}

function from(nodes: Nodes, first: number): Nodes {
  const { levels, sums, nonZero } = nodes;
  return {
    ...nodes,
    levels: levels.subarray(first),
    sums: sums.map((byNode) => byNode.subarray(first)),
    nonZero: nonZero.subarray(first),
  };
}

function shifted(nodes: Nodes, shift: number): Nodes {
  return shift === 0 ? nodes : { ...nodes, levels: nodes.levels.map((level) => level + shift) };
}

/**
 * The lowest node can lie below every rate, and so at or below zero. This bins the first cell's rows again, between
 * the lowest rate and the next node, which keeps their weight and their mean level.
 */
function startAtMinimum(nodes: Nodes): Nodes {
  const [levels, sums] = [nodes.levels.slice(), nodes.sums.map((byNode) => byNode.slice())];
  const stretch = nodes.spacing / (levels[0] + nodes.spacing - nodes.min);
  levels[0] = nodes.min;
  for (const byNode of levels.length > 1 ? sums : []) {
    const moved = byNode[0] * (stretch - 1);
    byNode[0] += moved;
    byNode[1] -= moved;
  }
  return { ...nodes, levels, sums };
}
