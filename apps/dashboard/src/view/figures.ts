import type { Figure } from '@driftline/schema';
import type { Series } from '../data/page-data.ts';
import { interpolate } from '../data/point.ts';
import { element } from './dom.ts';
import {
  capitalised,
  formatInterval,
  formatNumber,
  formatP,
  formatRate,
  type Measure,
  measuresOf,
} from './format.ts';

function tile(name: string, value: string, unit: string, ...details: string[]): HTMLElement {
  return element(
    'div',
    {},
    element('dt', {}, name),
    element('dd', {}, element('b', {}, value), ' ', element('small', {}, unit)),
    ...details.filter(Boolean).map((detail) => element('dd', {}, detail)),
  );
}

function figureTile(
  name: string,
  figure: Figure | null,
  { factor, unit }: Measure,
  truth?: number | null,
  remark = '',
): HTMLElement {
  const actual = truth == null ? '' : `true ${formatNumber(truth * factor)}`;
  if (!figure) return tile(name, '–', '', 'see the notes', actual);
  return tile(
    name,
    formatNumber(figure.value * factor),
    unit,
    `95%: ${formatInterval(figure, factor)}`,
    remark,
    actual,
  );
}

/** The unit that suits a span of `years`. */
function spanMeasure(years = 1): Measure {
  if (years >= 0.25) return { factor: 1, unit: 'years' };
  return years * 365.25 >= 1 ? { factor: 365.25, unit: 'days' } : { factor: 365.25 * 24, unit: 'hours' };
}

/** The headline figures. */
export function figureTiles({ estimate, truth }: Series): HTMLElement[] {
  const { level, drift, smile, floor, pinnedDrift, volWithClosures } = estimate;
  const { rate, vol } = measuresOf(estimate.unit);
  const speed = { factor: 1, unit: '/yr' };
  const closuresMatter = volWithClosures && volWithClosures.value !== estimate.vol?.value;
  const trueVol = truth?.curve && interpolate(truth.curve.rate, truth.curve.vol, level.last);
  return [
    tile(
      'Rate',
      formatRate(level.last, rate),
      rate.unit,
      `range ${formatInterval({ low: level.min, high: level.max }, rate.factor)}`,
    ),
    figureTile('Vol over the window', estimate.vol, vol),
    closuresMatter ? figureTile('Vol with closures', volWithClosures, vol) : null,
    figureTile('Vol at this level', estimate.current.vol, vol, trueVol),
    smile
      ? tile('Shape of vol', capitalised(smile.shape), '', `test of flat: ${formatP(smile.pValue)}`)
      : tile('Shape of vol', '–', '', 'see the notes'),
    figureTile(
      'Reversion speed β',
      drift.beta,
      speed,
      truth?.beta,
      drift.meanReverting ? 'reverts (5% test)' : 'no clear reversion',
    ),
    figureTile('Long-run level α', drift.alpha, rate, truth?.alpha),
    figureTile('Half-life', drift.halfLife, spanMeasure(drift.halfLife?.value)),
    pinnedDrift && figureTile(`β by ${pinnedDrift.method}`, pinnedDrift.beta, speed),
    pinnedDrift && figureTile(`α by ${pinnedDrift.method}`, pinnedDrift.alpha, rate),
    floor && figureTile('Vol, allowing for the floor', floor.vol, vol),
    floor && figureTile('β, allowing for the floor', floor.beta, speed),
  ].filter((each) => each != null);
}
