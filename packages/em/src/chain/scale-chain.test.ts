import { seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { ScaleChain } from './scale-chain.ts';

const random = seededRandom(1);
const values = Float64Array.from(
  { length: 400 },
  (_, at) => at % 7 && (at % 100 < 70 ? 1 : 4) * random.normal(),
);

it.each([0, 5, 40, 300])(
  'a copy after %i values goes on bit for bit, and leaves the original alone',
  (cut) => {
    const [whole, original] = [new ScaleChain({ halfLife: 100 }), new ScaleChain({ halfLife: 100 })];
    whole.updateBatch([values]);
    original.updateBatch([values.subarray(0, cut)]);
    // The E-step that this leaves behind is copied too.
    original.attribute(values[cut]);
    for (const chain of [original.copy(), original]) {
      chain.updateBatch([values.subarray(cut)]);
      expect(chain.snapshot()).toEqual(whole.snapshot());
    }
  },
);
