// What a simulated symbol really has, beside what was estimated.
import { type Chart, interpolate, type Line } from '@driftline/present';
import type { Truth } from '../data/page-data.ts';

/** The true value of a field, at a level of the rate. */
export function trueValue(truth: Truth | undefined, field: string, level: number): number | null {
  const { alpha = null, beta = null, curve } = truth ?? {};
  const [, name] = /^(?:curve|current)\.(vol|drift)$/.exec(field) ?? [];
  if (name && curve) return interpolate(curve.rate, curve[name as 'vol' | 'drift'], level);
  return { 'drift.alpha': alpha, 'drift.beta': beta }[field] ?? null;
}

export function withTruth<Drawn extends Chart>(chart: Drawn, truth?: Truth): Drawn {
  const values = chart.x.values.map((level) => trueValue(truth, chart.field, level));
  const line: Line = { label: 'true', colour: 'orange', style: 'dashed', values };
  return values.some((value) => value !== null) ? { ...chart, lines: [...chart.lines, line] } : chart;
}
