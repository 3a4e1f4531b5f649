/** Where to look for a root, and how closely. */
export interface RootSearch {
  from: number;
  /** The length of the first step. A negative one searches downwards. */
  stride: number;
  /** Each step is this many times the last. Default 1. */
  growth?: number;
  /** The most steps to take. Default: no limit. */
  steps?: number;
  /** The width of bracket within which `f` is taken to be straight. */
  tolerance: number;
}

/**
 * The first point on a walk at which `f` is no longer negative. The step that crosses zero is narrowed by the Illinois
 * method. `f` may be +Infinity outside its domain: the edge is then found by bisection, and from the inside.
 * Null if `f` gives NaN, or is still negative after the last step.
 */
export function firstRoot(
  f: (x: number) => number,
  { from, stride, growth = 1, steps = Infinity, tolerance }: RootSearch,
): number | null {
  const at = (x: number): { x: number; y: number } => ({ x, y: f(x) });
  let above = at(from);
  let below = above;
  for (let step = 0; above.y < 0 && step < steps; step++) {
    below = above;
    above = at(below.x + stride * growth ** step);
  }
  const secant = (): number => below.x + (above.x - below.x) * (below.y / (below.y - above.y));
  const isInside = (x: number): boolean => (x - below.x) * (above.x - x) > 0;

  let last = above;
  while (above.y > 0 && Math.abs(above.x - below.x) > tolerance) {
    const x = [secant(), (below.x + above.x) / 2].find(isInside);
    if (x === undefined) break;
    const next = at(x);
    // An end that stays twice counts for half, or the secants would creep up on the root from one side.
    if (next.y < 0 === last.y < 0) (next.y < 0 ? above : below).y /= 2;
    if (next.y < 0) below = next;
    else above = next;
    last = next;
  }
  if (!(above.y >= 0)) return null;
  return below === above ? from : secant();
}
