import type { Chart, Medium, Shown, Table, Values } from '@driftline/present';
import { fanOf, formatAmount, formatNumber, formatTenor, SHARE } from '@driftline/present';
import type * as z from 'zod';
import type { View } from '../../record/declaration.ts';
import { basisInWords, modelTitle } from '../../record/model-words.ts';
import type { fields } from './declaration.ts';

type Yields = NonNullable<z.infer<typeof fields.yields>>;

function zeroCurve({ maturity, yield: values, yieldLow, yieldHigh }: Yields, { rate }: Medium): Chart {
  // The band fans out fast, so the axis holds only its first third.
  const near = (ends: Values): Values => ends.filter((_, at) => maturity[at] <= Math.max(...maturity) / 3);
  return {
    title: 'Zero-coupon yields',
    caption: 'With this symbol as the short rate; not market quotes',
    field: 'yields',
    x: { factor: 1, unit: 'years', digits: 2, label: 'maturity', values: maturity },
    y: { ...rate, label: 'yield' },
    lines: [{ label: 'yield', values, band: [yieldLow, yieldHigh] }],
    extent: [...values, ...near(yieldLow), ...near(yieldHigh)],
    inTerminal: 'table',
  };
}

function outlook(
  { quantiles, basis, quantilesFrom = basis.dynamics }: Yields,
  { rate, last }: Medium,
): Shown {
  const known = quantiles.filter((each) => each.rate[0] !== null).sort((a, b) => a.horizon - b.horizon);
  if (known.length === 0) return {};
  const { probability } = known[0];
  const isForecast = quantilesFrom === 'forecast';
  const quantile = (at: number): Values => [last, ...known.map((each) => each.rate[at])];
  const chart: Chart = {
    title: 'Quantile fan',
    caption: `From the ${isForecast ? 'forecast, not the priced dynamics' : `${modelTitle(quantilesFrom)} dynamics, taken as true`}. Straight lines join the horizons`,
    field: 'yields.quantiles',
    x: {
      factor: 12,
      unit: 'months',
      digits: 2,
      label: 'ahead',
      values: [0, ...known.map(({ horizon }) => horizon)],
    },
    y: { ...rate, label: 'rate' },
    lines: [{ ...fanOf(probability, quantile), style: 'dots' }],
    extent: probability.flatMap((_, at) => quantile(at)),
  };
  const table: Table = {
    title: `Where the rate may be${rate.unit && `, in ${rate.unit}`}`,
    headings: [
      `${isForecast ? 'forecast' : `${quantilesFrom} model`} quantiles`,
      ...probability.map((p) => formatAmount(p, SHARE)),
    ],
    rows: quantiles.map((each) => [
      `in ${each.days ? `${each.days}d` : formatTenor(each.horizon)}`,
      ...each.rate.map((level) => formatNumber(level, rate)),
    ]),
  };
  return { charts: [chart], tables: [table] };
}

export const view: View<typeof fields> = ({ yields }, medium) => {
  if (!yields) return {};
  const { charts = [], tables } = outlook(yields, medium);
  if (yields.maturity.length === 0) return { charts, tables };
  return { ...basisInWords(yields.basis, medium), charts: [zeroCurve(yields, medium), ...charts], tables };
};
