import { formatAmount, formatMoment, formatNumber, SHARE, type Table } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

/** From this share of unchanged steps on, as for a policy rate, the few changes make no regime. */
const RARELY_MOVES = 0.95;

/** The regime in force, in words. */
export const regimeInForce = ({
  state,
  unchangedShare,
}: {
  state?: string;
  unchangedShare: number;
}): string | null => (unchangedShare >= RARELY_MOVES ? 'rarely moves' : (state ?? null));

export const view: View<typeof fields> = ({ regimes }, { vol }) => {
  if (!regimes) return {};
  const table: Table = {
    title: 'Regimes of the moves',
    headings: [
      'regime',
      'share of changes',
      vol.unit ? `vol, ${vol.unit}` : 'vol',
      'P(latest move)',
      'stay, steps',
    ],
    rows: regimes.components.map(({ name, weight, weightSe, volSe, stay, ...each }) => [
      name,
      { text: formatAmount(weight, SHARE), detail: weightSe ? `se ${formatAmount(weightSe, SHARE)}` : '' },
      { text: formatNumber(each.vol, vol), detail: volSe ? `se ${formatNumber(volSe, vol)}` : '' },
      formatAmount(each.probability, SHARE),
      stay ? stay.toFixed(stay < 10 ? 1 : 0) : '',
    ]),
  };
  const unchanged = `unchanged on ${formatAmount(regimes.unchangedShare, SHARE)} of steps`;
  const { state, since, unchangedShare } = regimes;
  const text = [
    ...(state && since ? [`${state} since ${formatMoment(since, ' UTC')}`] : []),
    ...(unchangedShare ? [unchanged] : []),
  ];
  return { tables: [table], text };
};
