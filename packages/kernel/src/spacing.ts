/** By rung. A power takes longer than a look-up, and every merge asks for several. */
const spacings = new Map<number, number>();

/**
 * The ladder of lattice spacings: … 0.1, 0.2, 1, 2, 10, 20 …, numbered by rung, with 1 at rung 0.
 *
 * Each spacing divides the next, so coarsening is exact. The ladder repeats every power of ten, so percent,
 * decimals and basis points bin alike, and decimal quotes fall on nodes.
 */
export function spacingAt(rung: number): number {
  let spacing = spacings.get(rung);
  if (spacing === undefined) spacings.set(rung, (spacing = (rung & 1 ? 2 : 1) * 10 ** (rung >> 1)));
  return spacing;
}

/** The highest rung whose spacing is at most `spacing`. */
export function rungBelow(spacing: number): number {
  const tolerant = Math.max(spacing, 1e-60) * (1 + 1e-9);
  const rung = 2 * Math.floor(Math.log10(tolerant));
  return spacingAt(rung + 1) <= tolerant ? rung + 1 : rung;
}

/** How many cells of the `finer` rung make one of the `coarser`. */
export function ratioOf(coarser: number, finer: number): number {
  return Math.round(spacingAt(coarser) / spacingAt(finer));
}
