// Several symbols on shared axes. Each line is put in the unit shown, since the symbols' own may differ.
import { type Line, measuresOf } from '@driftline/present';
import type { Address } from '../data/address.ts';
import type { Series } from '../data/page-data.ts';
import { COLOURS, type Panel, sharedAxis } from './panel.ts';
import { extentInWords, pointsWithGaps, timeAxisOf, timingOf } from './timeline.ts';

/** Those that show `measure` in the same unit as the first does. */
export const alikeIn = (measure: 'rate' | 'vol', all: Series[]): Series[] =>
  all.filter(
    ({ estimate }) => measuresOf(estimate)[measure].unit === measuresOf(all[0].estimate)[measure].unit,
  );

function smiles(all: Series[]): Panel {
  const { rate, vol } = measuresOf(all[0].estimate);
  const lines = alikeIn('rate', all).map((series): Line => {
    const { symbol, curve } = series.estimate;
    const own = measuresOf(series.estimate);
    return {
      label: symbol,
      colour: COLOURS[all.indexOf(series)],
      x: curve?.rate.map((level) => level * own.rate.factor) ?? [],
      values: curve?.vol.map((value) => value && value * own.vol.factor) ?? [],
    };
  });
  return {
    title: 'Smiles',
    caption: 'Historical normal vol at each level of the rate, over each symbol’s window',
    field: 'curve',
    whyEmpty: 'None of these symbols has a smile on this date.',
    x: { ...rate, factor: 1, label: 'rate', values: sharedAxis(lines) },
    y: { ...vol, factor: 1, label: 'vol' },
    lines,
  };
}

export function comparedPanels(all: Series[], address: Address): Panel[] {
  const whole = {
    from: Math.min(...all.map(({ span }) => span.from)),
    to: Math.max(...all.map(({ span }) => span.to)),
  };
  if (all.every(({ span }) => span.from === span.to)) return [smiles(all)];
  const histories = all.map(pointsWithGaps);
  const time = timingOf(all[0], address, whole, histories.flat());
  for (const { points } of all) for (const point of points) time.gaps?.delete(point.time);

  function through(
    title: string,
    caption: string,
    field: 'rate' | 'forecastVol',
    measure: 'rate' | 'vol',
  ): Panel {
    const alike = alikeIn(measure, all);
    const lines = alike.map((series): Line => {
      const own = histories[all.indexOf(series)];
      const { factor } = measuresOf(series.estimate)[measure];
      return {
        label: series.estimate.symbol,
        colour: COLOURS[all.indexOf(series)],
        style: 'thin',
        x: own.map((point) => point.time),
        values: own.map(({ [field]: value = null }) => value && value * factor),
      };
    });
    const y = { ...measuresOf(all[0].estimate)[measure], factor: 1, label: measure };
    const whyEmpty = 'None of these symbols has a forecast.';
    return {
      title,
      caption,
      field,
      x: timeAxisOf(sharedAxis(lines)),
      y,
      lines,
      time,
      whyEmpty,
      remark: extentInWords(alike, time),
    };
  }
  return [
    { ...through('Rates', 'At each estimate', 'rate', 'rate'), width: 'whole' },
    { ...through('Vol now', 'As forecast on each date', 'forecastVol', 'vol'), width: 'wide' },
    smiles(all),
  ];
}
