// What the fitted dynamics imply. These cards appear only when the estimate has those sections.
import { interpolate } from '../data/point.ts';
import { measuresOf, scaled } from '../view/format.ts';
import { whyAbsent } from '../view/notes.ts';
import { bandOf, type Line, type Panel, type Values } from './panel.ts';
import { padded } from './range.ts';

const COLOURS = ['blue', 'green', 'orange', 'purple', 'red'] as const;

const formatYears = (years: number): string =>
  years < 1 ? `${Number((12 * years).toFixed(1))}m` : `${years}y`;

export const yieldPanel: Panel = {
  title: 'Zero-coupon yields',
  caption: 'From the fitted model, with this symbol as the short rate; not market quotes',
  width: 'half',
  draw({ estimate }) {
    const { yields } = estimate;
    if (!yields) return yields === null ? whyAbsent(estimate, 'yields') : undefined;
    const { rate } = measuresOf(estimate.unit);
    const [values, low, high] = [yields.yield, yields.yieldLow, yields.yieldHigh].map((each) =>
      scaled(each, rate),
    );
    // The band fans out fast, so the axis holds only its first third.
    const near = (ends: Values): Values =>
      ends.filter((_, at) => yields.maturity[at] <= Math.max(...yields.maturity) / 3);
    return {
      x: yields.maturity,
      xLabel: 'Maturity, years',
      yLabel: `Yield, ${rate.unit}`,
      yRange: padded([...values, ...near(low), ...near(high)].filter((value) => value !== null)),
      lines: [{ label: 'Yield', colour: 'blue', values, band: bandOf(low, high) }],
    };
  },
};

export const impliedSmilePanel: Panel = {
  title: 'Implied smile',
  caption: 'Normal vol by strike and expiry, with this symbol as the short rate; not market quotes',
  width: 'half',
  draw({ estimate }) {
    const { impliedSmile } = estimate;
    if (!impliedSmile) return impliedSmile === null ? whyAbsent(estimate, 'impliedSmile') : undefined;
    const { rate, vol } = measuresOf(estimate.unit);
    const strikes = [...new Set(impliedSmile.expiries.flatMap(({ strike }) => strike))].sort((a, b) => a - b);
    const lines = impliedSmile.expiries.map((smile, index): Line => {
      const onStrikes = (values: Values): Values =>
        scaled(
          strikes.map((strike) => interpolate(smile.strike, values, strike)),
          vol,
        );
      return {
        label: formatYears(smile.expiry),
        colour: COLOURS[index % COLOURS.length],
        values: onStrikes(smile.vol),
        band:
          smile === impliedSmile.expiries.at(-1)
            ? bandOf(onStrikes(smile.volLow), onStrikes(smile.volHigh))
            : undefined, // more would overlap
      };
    });
    return {
      x: strikes.map((strike) => strike * rate.factor),
      xLabel: `Strike, ${rate.unit}`,
      yLabel: `Vol, ${vol.unit}`,
      lines,
      marker: { x: estimate.level.last * rate.factor, label: 'now' },
    };
  },
};
