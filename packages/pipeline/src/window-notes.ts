import { lengthOf, type WindowSpec } from '@driftline/core';
import type { Note, NoteCode } from '@driftline/rates/record';
import type { Observation } from './observe/observation.ts';

/** What to bear in mind about an estimate's `window`. `pace` is its own fixings a year, if that overrules the clock. */
export function windowNotes(
  spec: WindowSpec,
  { clock, stepsPerYear, yearAssumed }: Pick<Observation, 'clock' | 'stepsPerYear' | 'yearAssumed'>,
  pace?: number,
): Note[] {
  const notes: Note[] = [];
  const note = (code: NoteCode, message: string): number => notes.push({ code, field: 'window', message });
  if (pace) {
    note(
      'uneven-steps',
      `Fixings come ${pace.toPrecision(3)} times a year here, not ${stepsPerYear.toPrecision(3)}, so a step is taken at their mean spacing; --step resamples them.`,
    );
  }
  if (spec !== 'all' && 'span' in spec && lengthOf(spec.span) <= clock.step) {
    note('short-window', 'The window is no longer than one step. In a span, m is minutes and mo is months.');
  }
  if (yearAssumed) {
    note(
      'year-assumed',
      'No whole day has been seen yet, so the length of a year is assumed; --steps-per-year sets it.',
    );
  }
  return notes;
}
