/** What the first three principal components of a yield curve are called. */
export const FACTOR_NAMES = ['level', 'slope', 'curvature'] as const;
