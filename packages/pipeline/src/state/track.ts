import type { Observer } from '../observe/observer.ts';
import type { SymbolConfig } from '../options.ts';
import type { Series } from '../series.ts';

/** All that the pipeline holds for one symbol. */
export interface Track {
  symbol: string;
  config: SymbolConfig;
  observer: Observer;
  /** Opened by the first observation. */
  series?: Series;
  /** Whether it changed since it was last stored. */
  dirty: boolean;
  /** What the store holds of it, so that only changes are written. */
  stored?: {
    start: number;
    end: number;
    sealedEnd: number;
    sealedParts: number;
    checkpoints?: number[];
    options?: string;
    sequence?: number;
  };
}
