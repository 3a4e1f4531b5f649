// An estimate's notes, in the reader's words: beside what they are about, and never under a field's path.
import { capitalised } from '@driftline/present';
import type { Estimate, Note, Part } from '@driftline/rates/record';

/** The estimate's own word on why `field` is null. */
export function whyAbsent({ notes }: Pick<Estimate, 'notes'>, field: string): string {
  const note = notes.find(
    (each) => `${field}.`.startsWith(`${each.field}.`) || each.field.startsWith(`${field}.`),
  );
  return note ? capitalised(note.message.replace(/\.?$/, '.')) : 'This window cannot tell.';
}

export const isAbout = ({ field }: Note, parts: Part[]): boolean =>
  parts.some(({ fields }) => fields.includes(field.split('.')[0]));

/** Each message once, after what `parts` call its subjects, but for those that a table has `said` already. */
export function noteLines(notes: Note[], parts: Part[] = [], said: string[] = []): string[] {
  const names = new Map([
    ...parts.flatMap(({ headlines }) =>
      headlines.filter(({ field }) => field.includes('.')).map(({ field, label }) => [field, label] as const),
    ),
    ...parts.flatMap(({ subjects }) => Object.entries(subjects)),
  ]);
  const nameOf = (field: string): string | undefined =>
    names.get(field) ?? names.get(field.split('.', 2).join('.'));
  return [...new Set(notes.map(({ message }) => message))]
    .filter((message) => !said.some((text) => text.startsWith(capitalised(message))))
    .map((message) => {
      const subjects = notes
        .filter((note) => note.message === message)
        .flatMap(({ field }) => nameOf(field) ?? []);
      return subjects.length > 0 ? `${subjects.join(', ')}: ${message}` : message;
    });
}
