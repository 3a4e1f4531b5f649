import type { Summary } from '@driftline/core';
import { zeros } from '@driftline/numerics';
import { trueMove } from '../../features/true-move.ts';
import type { Statistic } from '../../section.ts';
import { chainFilter } from './chain-filter.ts';

/** Where each kind of sum starts. Products are by power of x², then i, then j ≤ i. */
const [UNCHANGED, MOVES, PRODUCTS, SIZE] = [0, 1, 4, 31];
/** Every component. Their r add to 1. */
export const ALL = [0, 1, 2];

/**
 * Weighted sums over a window's moves x, with rᵢ the probability that the chain gave component i when the move came.
 * Components are asked for as lists, which stand for the sum of their rᵢ.
 */
export class AttributedMoves implements Summary<number[]> {
  #sums = zeros(SIZE);

  /** The weight of the moves that were zero. They are in no other sum. */
  get unchanged(): number {
    return this.#sums[UNCHANGED];
  }

  /** Σ rᵢ; by default the weight of all moves that were not zero. */
  mass(components = ALL): number {
    return this.product(components, ALL, 0);
  }

  /** Σ rᵢ x². */
  squares(components: number[]): number {
    return this.product(components, ALL, 1);
  }

  /** Σ rᵢ x. */
  moves(components: number[]): number {
    return components.reduce((sum, i) => sum + this.#sums[MOVES + i], 0);
  }

  /** Σ rᵢ rⱼ x²ᵖ, for p up to 2. */
  product(components: number[], others: number[], power: number): number {
    let sum = 0;
    for (const i of components)
      for (const j of others) sum += this.#sums[PRODUCTS + 9 * power + 3 * Math.max(i, j) + Math.min(i, j)];
    return sum;
  }

  /** A hot loop: it allocates nothing. */
  add(move: number, shares: number[], weight: number): void {
    const sums = this.#sums;
    if (move === 0) {
      sums[UNCHANGED] += weight;
      return;
    }
    const square = move * move;
    for (let i = 0; i < 3; i++) {
      sums[MOVES + i] += weight * shares[i] * move;
      for (let j = 0; j <= i; j++) {
        const product = weight * shares[i] * shares[j];
        sums[PRODUCTS + 3 * i + j] += product;
        sums[PRODUCTS + 9 + 3 * i + j] += product * square;
        sums[PRODUCTS + 18 + 3 * i + j] += product * square * square;
      }
    }
  }

  merge(later: this): void {
    for (let at = 0; at < SIZE; at++) this.#sums[at] += later.#sums[at];
  }

  decay(factor: number): void {
    for (let at = 0; at < SIZE; at++) this.#sums[at] *= factor;
  }

  snapshot(): number[] {
    return [...this.#sums];
  }

  restore(snapshot: number[]): void {
    this.#sums = [...snapshot];
  }
}

export const attributedMoves: Statistic<AttributedMoves> = {
  name: 'attributedMoves',
  create: () => new AttributedMoves(),
  fold(sums, { path: { rate, run, weight }, from, filtered }) {
    const [stressed, jump] = filtered[chainFilter.name];
    const shares = zeros(3);
    for (let end = Math.max(from, 1); end < rate.length; end++) {
      if (run[end] === 0) continue;
      shares[0] = Math.max(1 - stressed[end] - jump[end], 0);
      shares[1] = stressed[end];
      shares[2] = jump[end];
      sums.add(trueMove(rate[end - 1], rate[end]), shares, weight ? weight[end] : 1);
    }
  },
};
