import type { Vector } from '@driftline/numerics';

/** Each parameter's typical size: 1, or that of its starting value if that is smaller and not zero. */
export function sizesOf(start: Vector): number[] {
  return start.map((value) => Math.min(Math.abs(value), 1) || 1);
}

/** ∂f/∂θⱼ for each parameter j, by forward differences from `value` = f(θ). Good to about 1e-6. */
export function slopesOf(
  f: (params: Vector) => Vector,
  params: Vector,
  sizes: Vector,
  value = f(params),
): number[][] {
  return params.map((param, index) => {
    const moved = params.slice();
    moved[index] += 1e-6 * Math.max(Math.abs(param), sizes[index]);
    const step = moved[index] - param;
    const slopes = f(moved).slice();
    for (let row = 0; row < slopes.length; row++) slopes[row] = (slopes[row] - value[row]) / step;
    return slopes;
  });
}
