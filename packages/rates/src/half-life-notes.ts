import { DAY } from '@driftline/core';
import { formatDuration } from '@driftline/schema';
import type { Note } from './record/estimate.ts';
import type { Context } from './section.ts';

/** The codes of notes that more data could clear. */
const WANT_DATA = new Set([
  'all-censored',
  'borrowed-vol',
  'few-moves',
  'maybe-noise',
  'mostly-gaps',
  'no-fit',
  'not-estimable',
  'not-priced',
  'one-level',
  'only-noise',
  'only-spikes',
  'rarely-moves',
  'reversion-assumed',
  'short-span',
  'sparse-level',
  'too-few-blocks',
  'too-few-levels',
  'too-few-rows',
]);

type Forgetting = Pick<Context, 'halfLife' | 'observations' | 'settings' | 'stepsPerYear'>;

/** Adds to each note that wants more data how little the half-life leaves, since the window itself may be long. */
export function namingHalfLife(
  notes: Note[],
  { halfLife, observations, settings, stepsPerYear }: Forgetting,
): Note[] {
  if (halfLife === undefined) return notes;
  // Kish's effective count of weights that each keep this share of the next one's.
  const kept = 2 ** (-(365 * DAY) / (halfLife * stepsPerYear));
  const count = Math.round((1 + kept) / (1 - kept));
  if (count >= observations) return notes;
  const span = formatDuration(settings.halfLife ?? { milliseconds: halfLife });
  const cause = `With a half-life of ${span}, the ${observations} observations count as about ${count}.`;
  return notes.map((note) =>
    WANT_DATA.has(note.code) ? { ...note, message: `${note.message} ${cause}` } : note,
  );
}
