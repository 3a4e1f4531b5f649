import { describe, expect, it } from 'vitest';
import { fitHullWhite } from './hull-white.ts';

const tenors = [0.25, 1, 2, 5, 10, 30];
const volOf = (a, sigma) => (tenor) => (a === 0 ? sigma : (sigma * (1 - Math.exp(-a * tenor))) / (a * tenor));
const curveOf = (vols, errorOf = (i, j) => (i === j ? 1e-6 : 0)) => ({
  tenors,
  logVols: vols.map(Math.log),
  errors: tenors.map((_, i) => tenors.map((_, j) => errorOf(i, j))),
});

describe('fitHullWhite', () => {
  it.each([-0.02, 0, 0.001, 0.1, 1.5])('finds a = %d from exact vols', (a) => {
    const fit = fitHullWhite(curveOf(tenors.map(volOf(a, 0.8))));
    expect(fit.a.value).toBeCloseTo(a, 8);
    expect(fit.sigma.value).toBeCloseTo(0.8, 8);
    expect(fit.misfit).toBeLessThan(1e-8);
  });

  it('fits from the hump on, whatever the bills do', () => {
    const fit = fitHullWhite(curveOf([3, 0.5, ...tenors.slice(2).map(volOf(0.05, 1))]));
    expect(fit.tenors).toEqual([2, 5, 10, 30]);
    expect(fit.a.value).toBeCloseTo(0.05, 8);
  });

  it('puts an error that all vols share into σ alone', () => {
    const fit = fitHullWhite(curveOf(tenors.map(volOf(0.1, 2)), () => 0.03 ** 2));
    expect(fit.a.se).toBeLessThan(1e-6);
    expect(fit.sigma.se).toBeCloseTo(0.06, 8);
  });

  it('has the standard error that refitting with each vol moved gives', () => {
    const vols = tenors.map(volOf(0.1, 1));
    const { a } = fitHullWhite(curveOf(vols));
    const shifts = vols.map(
      (vol, at) => fitHullWhite(curveOf(vols.with(at, vol * Math.exp(1e-3)))).a.value - a.value,
    );
    expect(Math.hypot(...shifts) / a.se).toBeCloseTo(1, 2);
  });

  it('declines with too few tenors, or vols that fall too fast', () => {
    expect(fitHullWhite({ ...curveOf([1, 1, 1]), tenors: [2, 2, 5] })).toMatchObject({
      reason: 'few-tenors',
    });
    expect(fitHullWhite(curveOf(tenors.map((tenor) => tenor ** -1.5)))).toMatchObject({ reason: 'no-fit' });
  });
});
