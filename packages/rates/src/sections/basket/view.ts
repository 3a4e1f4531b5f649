import type { Chart, Headline, Medium, Table } from '@driftline/present';
import {
  formatAmount,
  formatChange,
  formatNumber,
  formatTenor,
  measuresOf,
  PLAIN,
  SHARE,
  SPEED,
  terminalMeasures,
} from '@driftline/present';
import type * as z from 'zod';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';
import { FACTOR_NAMES } from '../../record/factor-names.ts';

type Basket = NonNullable<z.infer<typeof fields.basket>>;
type Row = Table['rows'][number];

/** The most members whose correlations fit a screen. */
const IN_MATRIX = { page: 30, terminal: 15 };
const TWO_DECIMALS = { ...PLAIN, decimals: 2 };

/** The members' places from the shortest tenor to the longest, and their short names: tenors, if those tell them apart. */
function arranged({ members, tenors }: Basket): { order: number[]; names: string[]; isCurve: boolean } {
  const short = tenors.map((years) => (years === null ? '' : formatTenor(years)));
  const isCurve = !short.includes('') && new Set(short).size === short.length;
  const order = [...members.keys()].sort((a, b) => (isCurve ? Number(tenors[a]) - Number(tenors[b]) : 0));
  return { order, names: order.map((at) => (isCurve ? short : members)[at]), isCurve };
}

function chartsOf(basket: Basket, { vol }: Medium): Chart[] {
  const { order, names, isCurve } = arranged(basket);
  const along = (values: number[]): number[] => order.map((at) => values[at]);
  const label = isCurve ? 'tenor' : 'member';
  const x = { ...PLAIN, label, values: [...names.keys()], names };
  return [
    {
      title: `Vol by ${label}`,
      caption: 'Each member’s, forecast for the next step',
      field: 'basket.vol',
      x,
      y: { ...vol, label: 'vol' },
      lines: [{ label: 'vol', style: isCurve ? 'dots' : 'bars', values: along(basket.vol) }],
    },
    {
      title: 'Factor loadings',
      caption: 'How far each member moves with each principal component',
      field: 'basket.factors',
      x,
      y: { ...TWO_DECIMALS, label: 'loading' },
      lines: basket.factors.map(({ loadings }, at) => ({
        label: FACTOR_NAMES[at],
        style: 'dots',
        values: along(loadings),
      })),
    },
    {
      title: 'Shares of the risk',
      caption: 'Of the basket’s variance. A hedge’s is negative',
      field: 'basket.contributions',
      x,
      y: { ...SHARE, label: 'share' },
      lines: [{ label: 'share of the risk', style: 'bars', values: along(basket.contributions) }],
    },
  ];
}

function tablesOf(basket: Basket, { name, vol }: Medium): Table[] {
  const { members, weights, contributions, factors, correlation } = basket;
  const { order, names, isCurve } = arranged(basket);
  const memberTable: Table = {
    title: 'Members',
    caption: 'The last columns are the factors’ loadings.',
    headings: [
      'member',
      'weight',
      vol.unit ? `vol, ${vol.unit}` : 'vol',
      'share of risk',
      ...factors.map((_, at) => FACTOR_NAMES[at]),
    ],
    rows: order.map((at, place): Row => [
      isCurve && !members[at].toLowerCase().endsWith(names[place])
        ? `${members[at]} (${names[place]})`
        : members[at],
      formatNumber(weights[at]),
      formatNumber(basket.vol[at], vol),
      formatAmount(contributions[at], SHARE),
      ...factors.map(({ loadings }) => formatNumber(loadings[at], TWO_DECIMALS)),
    ]),
  };
  const shown = order.slice(0, IN_MATRIX[name]);
  const matrix: Table = {
    title: 'Correlations',
    caption: 'Of the members’ moves, forecast for the next step.',
    headings: [
      shown.length < order.length ? `first ${shown.length} of ${order.length}` : 'correlation',
      ...names.slice(0, shown.length),
    ],
    rows: shown.map((row, place): Row => [
      names[place],
      ...shown
        .map((column) => correlation[row][column])
        .map((value) => ({ text: formatNumber(value, TWO_DECIMALS), shade: value })),
    ]),
  };
  return [memberTable, matrix];
}

export const view: View<typeof fields> = ({ basket }, own) => {
  if (!basket) return {};
  // These figures are the members', which are rates whatever their sum is.
  const medium = { ...own, ...(own.name === 'page' ? measuresOf : terminalMeasures)({ unit: own.unit }) };
  const { factors, hullWhite } = basket;
  const headlines = factors.map(({ share, move }, at): Headline => ({
    label: `${FACTOR_NAMES[at]} factor`,
    field: 'basket.factors',
    value: share,
    measure: SHARE,
    remark: `of the variance, last move ${formatChange(move, medium.move)}`,
  }));
  const text: string[] = [];
  if (hullWhite) {
    const { a, sigma, tenors, misfit } = hullWhite;
    headlines.push(
      { label: 'Hull-White a', field: 'basket.hullWhite.a', value: a, measure: SPEED },
      { label: 'Hull-White σ', field: 'basket.hullWhite.sigma', value: sigma, measure: medium.vol },
    );
    text.push(
      `Hull-White fits the vols at ${tenors.map(formatTenor).join(', ')}, with a root mean square error of ${formatAmount(misfit, SHARE)}`,
    );
  }
  return {
    equation: hullWhite ? 'Hull-White: dr = (θ(t) − ar) dt + σ dB' : undefined,
    headlines,
    text,
    charts: chartsOf(basket, medium),
    tables: tablesOf(basket, medium),
  };
};
