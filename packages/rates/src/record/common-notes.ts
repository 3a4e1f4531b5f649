/** The codes that any section's notes may carry, so that one cause has one name. */
export const commonNotes = {
  'constant-rate': 'The rate never changes in the window.',
  'few-moves':
    'There are too few moves, or too few that are not zero. `drift` takes 10; the curves and models take 20.',
  'no-moves': 'No two observations are one step apart, or the rate has not moved.',
  'one-level': 'Every move starts from the same level.',
  'quote-noise':
    'Intraday quotes bounce or spike. `vol` is corrected for that; a field that cannot be is null. Try a longer `--step`.',
  'negative-autocorrelation': 'The autocorrelation of the level is not positive, so no β fits.',
  'fast-reversion': 'Reversion is complete within one step, so β cannot be measured. Sample more often.',
  'short-span':
    'A unit root is not rejected, so α is unbounded. The message gives the half-lives that are ruled out.',
  'no-reversion': 'The fitted β is negative, or α lies far from the levels seen, so α is no long-run mean.',
  'not-converged': 'An iterative fit did not settle.',
  'no-fit': 'The data do not determine the fit. The message says why.',
  'window-cut':
    'The field rests on fewer observations than the window, as older ones are not held. The message says how many.',
  'wrong-unit':
    'The values are too large for `--unit`, so `unit` is null and nothing is priced. The message gives the likely one.',
  'internal-error': 'A section failed, and its fields are empty. Please report it.',
};

/** The codes of notes on `window`. */
export const windowNotes = {
  'uneven-steps':
    "Fixings come more or less often than their calendar says, so the window's own pace sets the year.",
  'silent-member':
    "A basket's member has had no rate for longer than `--grace`. The message names it, and says how the basket goes on.",
  'short-window': 'The window is no longer than one step.',
  'year-assumed': 'No whole intraday session has been seen yet, so the length of a year is assumed.',
};

export type CommonCode = keyof typeof commonNotes | keyof typeof windowNotes;
