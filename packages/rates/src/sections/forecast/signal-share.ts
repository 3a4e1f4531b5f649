/**
 * How much of an intraday squared move is the rate's own, and not bid-ask bounce or rounding. Noise is undone by
 * later moves, so the rate's variance is γ₀ + 2 Σ φ^(j−1) γⱼ over the moves' autocovariances γ: a flat-top realised
 * kernel, whose exponential taper makes it a recursion.
 */
export interface SignalShare {
  /** Σ φ^(j−1) × the move j steps back, within this run. */
  tapered: number;
  /** Exponentially weighted sums: of squared moves, of each move times `tapered`, and of that product's square. */
  squares: number;
  products: number;
  squaredProducts: number;
}

/** φ: noise that outlasts a few steps is the rate's own movement. */
const TAPER = 0.75;
const DECAY = 2 ** (-1 / 1000);
/** Standard errors by which moves must be undone for noise to show, as in the estimate's `vol`. */
const TO_DETECT = 3;
/** The least share: a rate that only bounces still gets a vol above zero. */
const LEAST_SHARE = 1e-3;

export function newSignalShare(): SignalShare {
  return { tapered: 0, squares: 0, products: 0, squaredProducts: 0 };
}

/** Adds a move. `size` is a slowly changing unit, so that busy hours do not drown the rest. */
export function addQuoteMove(sums: SignalShare, move: number, size: number): void {
  const product = (move * sums.tapered) / size ** 2;
  sums.squares = DECAY * sums.squares + (move / size) ** 2;
  sums.products = DECAY * sums.products + product;
  sums.squaredProducts = DECAY ** 2 * sums.squaredProducts + product ** 2;
  sums.tapered = TAPER * sums.tapered + move;
}

/** In (0, 1]; exactly 1 unless noise shows. */
export function signalShareOf({ squares, products, squaredProducts }: SignalShare): number {
  if (-products <= TO_DETECT * Math.sqrt(squaredProducts)) return 1;
  return Math.max(1 + (2 * products) / squares, LEAST_SHARE);
}
