import { type Kernel, kernels, momentsBetween } from './kernels.ts';

/**
 * A kernel cut to the part of its support that can hold data, and corrected to keep mass 1 and mean 0 there.
 *
 * With u = (point − level)/bandwidth, the point lies `toLower` bandwidths above the lower edge and `toUpper`
 * below the upper one, so u runs over [−toUpper, toLower]. The paper's kernel becomes its own h₁u + h₂K(u); any
 * other becomes (h₁u + h₂)K(u). Either can be negative near the far end of its support.
 */
export function boundaryKernel(kernel: Kernel, toLower: number, toUpper = Infinity): (u: number) => number {
  // Between edges this close every kernel is flat, and the determinant below would be rounding error.
  if (toLower + toUpper < 1e-3) return (u) => (u < -toUpper || u > toLower ? 0 : 1 / (toLower + toUpper));
  const linearTerm = kernel === kernels.paper ? kernels.flat : kernel;
  const [mass, mean] = momentsBetween(kernel, -toUpper, toLower);
  const [, termMass, termMean] = momentsBetween(linearTerm, -toUpper, toLower);
  const determinant = mass * termMean - mean * termMass;
  return (u) =>
    u < -toUpper || u > toLower ? 0 : (termMean * kernel.at(u) - mean * u * linearTerm.at(u)) / determinant;
}
