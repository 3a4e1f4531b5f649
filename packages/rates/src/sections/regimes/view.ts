import {
  formatAmount,
  formatMoment,
  formatNumber,
  NONE,
  SHARE,
  stepName,
  type Table,
} from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

/** From this share of unchanged steps on, as for a policy rate, the few changes make no regime. */
const RARELY_MOVES = 0.95;

/** The regime in force, in words. */
export function regimeInForce({
  state,
  unchangedShare,
}: {
  state?: string;
  unchangedShare: number;
}): string | null {
  return unchangedShare >= RARELY_MOVES ? 'rarely moves' : (state ?? null);
}

export const view: View<typeof fields> = ({ regimes }, { vol, stepsPerYear }) => {
  if (!regimes) return {};
  const { state, since, components, unchangedShare, latestMove } = regimes;
  const steps = `${stepName(stepsPerYear)}s`;
  // The record's weights are shares of the changes alone: on a policy rate they would read "jump, 100%".
  const ofSteps = (weight: number): string => formatAmount(weight * (1 - unchangedShare), SHARE);
  const isStill = latestMove === 0;
  const rows = components.map(({ name, weight, weightSe, volSe, stay, ...each }): Table['rows'][number] => [
    name,
    { text: ofSteps(weight), detail: weightSe ? `± ${ofSteps(weightSe)}` : '' },
    { text: formatNumber(each.vol, vol), detail: volSe ? `± ${formatNumber(volSe, vol)}` : '' },
    isStill ? NONE : formatAmount(each.probability, SHARE),
    stay ? stay.toFixed(stay < 10 ? 1 : 0) : '',
  ]);
  if (unchangedShare)
    rows.unshift(['unchanged', formatAmount(unchangedShare, SHARE), '0', isStill ? 'yes' : NONE, '']);
  const table: Table = {
    title: 'Regimes in the window',
    caption: 'With standard errors. “Latest move” is the chance that it came from each regime.',
    headings: [
      'regime',
      `share of ${steps}`,
      vol.unit ? `vol, ${vol.unit}` : 'vol',
      'latest move',
      `stay, ${steps}`,
    ],
    rows,
  };
  const value = regimeInForce(regimes);
  const remark =
    value === state && since
      ? `since ${formatMoment(since, ' UTC')}`
      : `unchanged on ${formatAmount(unchangedShare, SHARE)} of ${steps}`;
  return {
    equation: 'Δr is normal, with the vol of a regime that follows a Markov chain',
    headlines: value ? [{ label: 'regime', field: 'regimes.state', value, remark }] : [],
    tables: [table],
  };
};
