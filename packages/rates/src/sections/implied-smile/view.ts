import { type Chart, formatTenor } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import { basisInWords } from '../../record/model-words.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ impliedSmile }, medium) => {
  if (!impliedSmile) return {};
  const { rate, vol, last } = medium;
  const { expiries, basis } = impliedSmile;
  const strikes = [...new Set(expiries.flatMap(({ strike }) => strike))].sort((a, b) => a - b);
  const chart: Chart = {
    title: 'Implied smile',
    caption: 'Normal vol by strike and expiry, with this symbol as the short rate; not market quotes',
    field: 'impliedSmile',
    x: { ...rate, label: 'strike', values: strikes },
    y: { ...vol, label: 'vol' },
    lines: expiries.map((smile, index) => ({
      label: `${formatTenor(smile.expiry)} vol`,
      x: smile.strike,
      values: smile.vol,
      band: index === expiries.length - 1 ? [smile.volLow, smile.volHigh] : undefined, // more would overlap
    })),
    marker: { x: last, label: 'latest' },
    inTerminal: 'table',
  };
  return { ...basisInWords(basis, medium), charts: [chart] };
};
