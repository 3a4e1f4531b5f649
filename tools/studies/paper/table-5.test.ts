import { describe, expect, it } from 'vitest';
import { hasData } from '@driftline/testing/data';
import { TRUE_START } from './sample.ts';
import { describeSample, PRINTED } from './table-5.ts';

describe.skipIf(!hasData)("the paper's Table 5", () => {
  it('reproduces, with its bandwidth, on the weekdays from 1996', () => {
    expect(describeSample(TRUE_START).slice(1)).toEqual(['953', ...PRINTED]);
  });
});
