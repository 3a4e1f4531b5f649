import { randomNormal } from 'd3-random';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** A seeded source of draws. `uniform` also serves as the `source` of any d3-random distribution. */
export interface Random {
  /** On [0, 1). */
  uniform: () => number;
  /** Mean 0, variance 1. */
  normal: () => number;
}

/** A generator that gives the same draws for the same seed. */
export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds start from neighbouring states; a jump ahead makes their streams unrelated.
  generator.jump();
  const uniform = (): number => uniformFloat64(generator);
  return { uniform, normal: randomNormal.source(uniform)() };
}
