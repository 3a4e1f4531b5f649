import { describe, expect, it } from 'vitest';
import { loadCases, meetsTarget, runCase } from './harness.ts';

/** A method that sits right on its target falls this many standard errors outside it about once in 700 runs. */
const ERRORS = 3;

for (const [group, cases] of await loadCases()) {
  const quick = cases.filter(({ quickPaths }) => quickPaths);
  if (quick.length === 0) continue;
  describe(`the ${group} study, on fewer paths`, () => {
    it.each(quick.map((study) => [study.name, study] as const))('%s', (_, study) => {
      const missed = runCase(study, study.quickPaths).filter((row) => {
        const binomial = (bound) => Math.sqrt((bound * (1 - bound)) / row.paths);
        return !meetsTarget(row, (bound) => ERRORS * (row.summary === 'share' ? binomial(bound) : row.error));
      });
      expect(missed).toEqual([]);
    });
  });
}
