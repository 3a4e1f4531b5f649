import { capitalised } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import { element } from './dom.ts';

const sentence = (message: string): string => capitalised(message.replace(/\.?$/, '.'));

/** The estimate's own word on why `field` is null. */
export function whyAbsent({ notes }: Pick<Estimate, 'notes'>, field: string): string {
  const note = notes.find(
    (each) => `${field}.`.startsWith(`${each.field}.`) || each.field.startsWith(`${field}.`),
  );
  return note ? sentence(note.message) : 'This window cannot tell.';
}

/** Each message once, after the fields that it is about. */
export function noteItems({ notes }: Estimate): HTMLElement[] {
  return [...new Set(notes.map(({ message }) => message))].map((message) => {
    const fields = notes.filter((note) => note.message === message).map(({ field }) => field);
    return element('li', {}, sentence(message), ' ', element('small', {}, `(${fields.join(', ')})`));
  });
}
