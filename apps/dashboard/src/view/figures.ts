import { capitalised, formatInterval, formatNumber, type Headline, NONE } from '@driftline/present';
import { element, typeset } from './dom.ts';

/** A headline's tile. `truth` is what a simulated symbol really has. */
export function tile({ label, value, measure, remark }: Headline, truth?: number | null): HTMLElement {
  const figure = typeof value === 'object' ? value : null;
  const amount = typeof value === 'object' ? value?.value : value;
  const text = typeset(typeof amount === 'string' ? capitalised(amount) : formatNumber(amount, measure));
  const details = [
    figure && `95%: ${formatInterval(figure, measure)}`,
    value === null ? 'see the note below' : remark,
    truth != null && `true ${formatNumber(truth, measure)}`,
  ];
  const unit = element('small', {}, text === NONE ? '' : (measure?.unit ?? ''));
  return element(
    'div',
    {},
    element('dt', {}, capitalised(label)),
    element('dd', {}, element('b', {}, text), ' ', unit),
    ...details.flatMap((detail) => (detail ? element('dd', {}, typeset(detail)) : [])),
  );
}
