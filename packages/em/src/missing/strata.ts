/** Rows, by number, that are alike in what is always observed. */
export interface Stratum {
  /** Those with every covariate. */
  donors: number[];
  incomplete: number[];
}

export interface StrataOptions {
  /** A stratum is halved for as long as each half keeps this many complete rows. Default 5. */
  donors?: number;
  /** A variable with at most this many distinct values is a category, and is matched exactly. Default 5. */
  categories?: number;
}

/**
 * Cuts `all` by each categorical variable, then halves each part by the continuous ones in turn, at the donors'
 * median. Only a category can leave a stratum without donors. O(n log² n).
 */
export function stratify(all: Stratum, variables: Float64Array[], options: StrataOptions): Stratum[] {
  const { donors = 5, categories = 5 } = options;
  const continuous = variables.filter((values) => hasMoreValuesThan(values, categories));
  const halve = (stratum: Stratum, turn: number): Stratum[] => {
    // With nothing to make up for, finer strata would change nothing.
    for (let tried = 0; tried < continuous.length && stratum.incomplete.length > 0; tried++) {
      const values = continuous[(turn + tried) % continuous.length];
      const cut = middleCut(values, stratum.donors, donors);
      if (cut === null) continue;
      return group(stratum, (row) => Number(values[row] > cut)).flatMap((half) =>
        halve(half, turn + tried + 1),
      );
    }
    return [stratum];
  };
  return variables
    .filter((values) => !continuous.includes(values))
    .reduce((strata, values) => strata.flatMap((stratum) => group(stratum, (row) => values[row])), [all])
    .flatMap((stratum) => halve(stratum, 0));
}

function hasMoreValuesThan(values: Float64Array, most: number): boolean {
  const seen = new Set<number>();
  return values.some((value) => seen.add(value).size > most);
}

function group(stratum: Stratum, keyOf: (row: number) => number): Stratum[] {
  const groups = new Map<number, Stratum>();
  for (const kind of ['donors', 'incomplete'] as const) {
    for (const row of stratum[kind]) {
      let part = groups.get(keyOf(row));
      if (!part) groups.set(keyOf(row), (part = { donors: [], incomplete: [] }));
      part[kind].push(row);
    }
  }
  return [...groups.values()];
}

/** The gap between donors' values that is nearest their median and leaves `least` on each side; null if none does. */
function middleCut(values: Float64Array, donors: number[], least: number): number | null {
  if (donors.length < 2 * least) return null;
  const sorted = new Float64Array(donors.map((row) => values[row])).sort();
  const middle = sorted.length >> 1;
  for (let distance = 0; middle + distance <= sorted.length - least; distance++) {
    for (const above of [middle - distance, middle + distance]) {
      const gap = sorted[above] - sorted[above - 1];
      // Just short of halfway, where a quoted value could lie and rounding would decide its side.
      if (above >= least && gap > 0) return sorted[above - 1] + 0.4987 * gap;
    }
  }
  return null;
}
