import { describe, expect, it } from 'vitest';
import { boundaryKernel } from './boundary-kernel.ts';
import { kernelNames, kernels } from './kernels.ts';

/** ∫uᵖ·f(u) by Simpson's rule. */
function moment(f, power, from, to, panels = 2000) {
  let sum = 0;
  for (let i = 0; i <= panels; i++) {
    const u = i === panels ? to : from + ((to - from) * i) / panels;
    sum += (i % panels === 0 ? 1 : i % 2 ? 4 : 2) * u ** power * f(u);
  }
  return (sum * (to - from)) / panels / 3;
}

describe.each(kernelNames)('the %s kernel', (name) => {
  const kernel = kernels[name];
  const { reach } = kernel;

  it('has mass 1 and the standard deviation that it states', () => {
    expect(moment(kernel.at, 0, -reach, reach)).toBeCloseTo(1, 7);
    expect(Math.sqrt(moment(kernel.at, 2, -reach, reach))).toBeCloseTo(kernel.sd, 6);
  });

  it('keeps mass 1 and mean 0 at every distance from a lower edge, an upper one, and both', () => {
    for (let step = 0; step <= 50; step++) {
      const b = (reach * step) / 50;
      for (const [toLower, toUpper] of [
        [b, Infinity],
        [Infinity, b],
        [b, 0.3],
      ]) {
        const corrected = boundaryKernel(kernel, toLower, toUpper);
        const [from, to] = [Math.max(-toUpper, -reach), Math.min(toLower, reach)];
        expect(moment(corrected, 0, from, to)).toBeCloseTo(1, 8);
        expect(moment(corrected, 1, from, to)).toBeCloseTo(0, 8);
        for (const outside of [from - 0.01, to + 0.01]) expect(corrected(outside)).toBeCloseTo(0, 5);
      }
    }
  });

  it('is left as it is a whole reach from the edge', () => {
    for (const u of [-0.9, 0, 0.4]) expect(boundaryKernel(kernel, reach)(u)).toBeCloseTo(kernel.at(u), 7);
  });
});

it.each([
  [0, 3.915529, 5.915529],
  [0.5, 0.617992, 1.549042],
])("gives the paper's boundary kernel its closed form at b = %d", (b, h1, h2) => {
  for (const u of [-1, -0.3, 0])
    expect(boundaryKernel(kernels.paper, b)(u)).toBeCloseTo(h1 * u + (h2 * 2) / Math.PI / (1 + u * u), 5);
});
