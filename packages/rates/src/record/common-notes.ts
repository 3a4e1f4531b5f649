/** The codes that any section's notes may carry, so that one cause has one name. */
export const commonNotes = {
  'constant-rate': 'The rate never changes in the window.',
  'few-moves': 'There are too few moves, or too few that are not zero. The message says how many it takes.',
  'no-moves': 'No two observations are one step apart, or the rate has not moved.',
  'one-level': 'Every move starts from the same level.',
  'quote-noise':
    'Intraday quotes bounce or spike. `vol` leaves that out; a field that cannot is null. Try a longer `--step`.',
  'negative-autocorrelation':
    'Successive levels are not positively correlated, which no speed of reversion can produce.',
  'fast-reversion': 'The rate reverts within one step, too fast to measure.',
  'short-span': 'A random walk is not ruled out, so the long-run level is unbounded.',
  'no-reversion': 'The fitted drift does not pull towards a level near those seen.',
  'not-converged': 'An iterative fit did not settle.',
  'no-fit': 'The data do not determine the fit. The message says why.',
  'window-cut':
    'The field rests on the latest observations only: older ones were no longer held. The message says how many.',
  'internal-error': 'A section failed, and its fields are empty. Please report it.',
};

/** The codes of notes on `window`. */
export const windowNotes = {
  'uneven-steps':
    "Fixings come more or less often than their calendar says, so the window's own pace sets the year.",
  'short-window': 'The window is no longer than one step.',
  'year-assumed': 'No whole intraday session has been seen yet, so the length of a year is assumed.',
};

export type CommonCode = keyof typeof commonNotes | keyof typeof windowNotes;
