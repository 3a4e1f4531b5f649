import type { Chart, Table, Values } from '@driftline/present';
import { formatAmount, formatNumber, formatTenor, SHARE } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ yields }, { rate }) => {
  if (!yields) return {};
  const { maturity, yieldLow, yieldHigh, quantiles, quantilesFrom = yields.basis.dynamics } = yields;
  // The band fans out fast, so the axis holds only its first third.
  const near = (ends: Values): Values => ends.filter((_, at) => maturity[at] <= Math.max(...maturity) / 3);
  const chart: Chart = {
    title: 'Zero-coupon yields',
    caption: 'From the fitted model, with this symbol as the short rate; not market quotes',
    field: 'yields',
    x: { factor: 1, unit: 'years', digits: 2, label: 'maturity', values: maturity },
    y: { ...rate, label: 'yield' },
    lines: [{ label: 'yield', values: yields.yield, band: [yieldLow, yieldHigh] }],
    extent: [...yields.yield, ...near(yieldLow), ...near(yieldHigh)],
    inTerminal: 'table',
  };
  const source = quantilesFrom === 'forecast' ? 'forecast' : `${quantilesFrom} model`;
  const table: Table = {
    title: `Where the rate may be${rate.unit && `, in ${rate.unit}`}`,
    headings: [
      `${source} quantiles`,
      ...(quantiles.at(0)?.probability ?? []).map((p) => formatAmount(p, SHARE)),
    ],
    rows: quantiles.map((each) => [
      `in ${each.days ? `${each.days}d` : formatTenor(each.horizon)}`,
      ...each.rate.map((level) => formatNumber(level, rate)),
    ]),
  };
  return {
    charts: maturity.length > 0 ? [chart] : [],
    tables: quantiles.some((each) => each.rate[0] !== null) ? [table] : [],
  };
};
