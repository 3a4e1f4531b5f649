import { printable } from '@driftline/schema';
import { element } from './dom.ts';

/** A symbol's name, the description that its file gave it, and some facts. */
export function symbolHeading(symbol: string, label = '', facts: string[] = []): HTMLElement[] {
  return [
    element('h2', {}, printable(symbol)),
    element('p', { className: 'label' }, printable(label)),
    element('p', { className: 'window' }, facts.join(' · ')),
  ];
}
