import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { extras, type Part } from './extras.ts';
import { count, digits, interval, NONE, percent, pValue, shortTime, showIn, timeSpan } from './numbers.ts';
import { smileChart } from './smile-chart.ts';

/** One estimate, in full, for a terminal. */
export function summary(estimate: Estimate): string {
  const { symbol, window, unit, curve, level, notes } = estimate;
  const title = `${printable(symbol)}  ${shortTime(window.from)} to ${shortTime(window.to)}, ${count(window.observations)} observation${window.observations === 1 ? '' : 's'}, ${count(window.stepsPerYear)} a year${unit ? `, in ${unit}` : ''}`;
  const chart = curve ? smileChart(curve, level.last, showIn(unit)) : [];
  const parts = (list: Part[]): string[] =>
    list.flatMap(([label, ...lines]) =>
      lines.map((line, index) => `  ${(index ? '' : label).padEnd(12)}${line}`),
    );
  const blocks = [
    [title],
    parts(dynamics(estimate)),
    chart.length ? ['  vol against level (░ 95% band, ▲ now)', ...chart] : [],
    parts([
      ['models', ...models(estimate)],
      ['regimes', ...regimes(estimate)],
    ]),
    parts(extras(estimate)),
    parts([['notes', ...notes.map(({ field, message }) => printable(`${field}: ${message}`))]]),
  ];
  return `${blocks
    .filter((block) => block.length)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}

function dynamics({ unit, level, drift, vol, volWithClosures, current, smile }: Estimate): Part[] {
  const { level: rate, move, moveUnit } = showIn(unit);
  const closures = volWithClosures ? `, with closures ${interval(volWithClosures, move, moveUnit)}` : '';
  return [
    [
      'level',
      `last ${rate(level.last)}, mean ${rate(level.mean)}, median ${rate(level.median)}, from ${rate(level.min)} to ${rate(level.max)}`,
      `sd ${digits(level.sd)}, skewness ${digits(level.skewness)}, excess kurtosis ${digits(level.excessKurtosis)}`,
    ],
    [
      'drift',
      `β ${interval(drift.beta, digits, ' a year')}${drift.beta ? `: ${drift.meanReverting ? 'mean-reverting' : 'no evidence of mean reversion'}` : ''}`,
      `α ${interval(drift.alpha, rate)}, half-life ${timeSpan(drift.halfLife)}`,
      ...(drift.ols ? [`plain AR(1) fit: α ${rate(drift.ols.alpha)}, β ${digits(drift.ols.beta)}`] : []),
    ],
    ['vol', interval(vol, move, moveUnit) + closures],
    [
      'now',
      `vol ${interval(current.vol, move, moveUnit)}, drift ${interval(current.drift, move, `${moveUnit} a year`)}`,
    ],
    ['smile', smile ? `${smile.shape} (${pValue(smile.pValue)})` : NONE],
  ];
}

/** Best supported first. A model that its moments cannot test comes after those that were. */
function models(estimate: Estimate): string[] {
  const fits = Object.entries(estimate.models);
  const width = Math.max(...fits.map(([name]) => name.length)) + 2;
  const rank = (fit: Estimate['models'][string]): number => (fit ? (fit.pValue ?? -1) : -2);
  return fits
    .sort(([, a], [, b]) => rank(b) - rank(a))
    .map(([name, fit]) => {
      if (!fit) return `${printable(name).padEnd(width)}${NONE} (see the notes)`;
      const verdict =
        fit.pValue === null ? 'untested' : `${pValue(fit.pValue)}${fit.rejected ? ' rejected' : ''}`;
      const params = Object.entries(fit.params).map(
        ([param, figure]) => `${printable(param)} ${digits(figure?.value)}`,
      );
      return `${printable(name).padEnd(width)}${verdict.padEnd(20)}${params.join(', ')}`;
    });
}

function regimes({ regimes, unit }: Estimate): string[] {
  const { move, moveUnit } = showIn(unit);
  const lines = (regimes?.components ?? []).map(
    ({ name, weight, vol, probability }) =>
      `${name.padEnd(10)}vol ${(move(vol) + moveUnit).padEnd(10)}${percent(weight).padStart(6)} of changes, ${percent(probability).padStart(6)} likely for the latest`,
  );
  return regimes?.unchangedShare
    ? [...lines, `unchanged on ${percent(regimes.unchangedShare)} of steps`]
    : lines;
}
