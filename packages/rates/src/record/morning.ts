// The morning view: a row for each symbol, the same on the terminal, on the page and in the API.
import {
  formatChange,
  formatAmount,
  formatNumber,
  formatSteps,
  type Measures,
  NONE,
} from '@driftline/present';
import { unitSchema } from '@driftline/schema';
import * as z from 'zod';
import { type Alert, fields as alertFields } from '../sections/alerts/declaration.ts';
import { nearestRange } from '../sections/forecast/view.ts';
import { regimeInForce } from '../sections/regimes/view.ts';
import { shapeInWords } from '../sections/smile/view.ts';
import { maybeNumber } from './declaration.ts';
import type { Estimate } from './estimate.ts';
import { weightingSchema } from './weighting.ts';

/** For how many steps an alert stays in a row: two weeks of daily fixings. */
export const RECENT_STEPS = 10;
const YEAR = 365.25 * 864e5;

/** Validates a `MorningRow`. */
export const morningRowSchema = z.object({
  symbol: z.string(),
  label: z.string().optional().describe('The description that its file gave it'),
  time: z.iso.datetime().describe('The time of its latest estimate'),
  unit: unitSchema.nullable(),
  weighting: weightingSchema,
  rate: z.number().describe('The latest level'),
  move: maybeNumber.describe('Its change from the observation before'),
  vol: maybeNumber.describe('Vol over the window'),
  forecastVol: maybeNumber.describe('Vol now: the value of `forecast.vol`'),
  range: z
    .object({ horizon: z.string().describe('In words: `1 day`'), low: z.number(), high: z.number() })
    .nullable()
    .describe("The 1% and 99% quantiles of the change over the forecast's shortest horizon"),
  regime: z.string().nullable().describe('The regime in force, in words'),
  smile: z.string().nullable().describe('The shape of vol against the level, in words'),
  alerts: alertFields.alerts.unwrap().describe(`Those of the last ${RECENT_STEPS} steps, oldest first`),
});
/** What a desk looks at first of one symbol, in the input's own unit. */
export type MorningRow = z.infer<typeof morningRowSchema>;

function rangeOf({ forecast, window }: Estimate): MorningRow['range'] {
  if (!forecast) return null;
  const { steps, low, high } = nearestRange(forecast);
  return { horizon: formatSteps(steps, window.stepsPerYear), low, high };
}

/** `earlier` and then `later`, each once: a corrected estimate may repeat the alerts of the one that it replaces. */
export function mergeAlerts(earlier: Alert[], later: Alert[] = []): Alert[] {
  if (later.length === 0) return earlier;
  const keyOf = ({ time, kind, message }: Alert): string => `${time} ${kind} ${message}`;
  const fresh = new Set(later.map(keyOf));
  return [...earlier.filter((alert) => !fresh.has(keyOf(alert))), ...later];
}

/** A symbol's row. An estimate holds only the alerts since the last one, so pass the symbol's last row, or its alerts. */
export function morningRow(
  estimate: Estimate,
  { label, alerts = [] }: Partial<Pick<MorningRow, 'label' | 'alerts'>> = {},
): MorningRow {
  const { symbol, time, unit, weighting, level, vol, forecast, regimes, smile, window } = estimate;
  const now = Date.parse(time);
  const isRecent = (alert: Alert): boolean => {
    const age = now - Date.parse(alert.time);
    return age >= 0 && age < (RECENT_STEPS * YEAR) / window.stepsPerYear;
  };
  return {
    symbol,
    label,
    time,
    unit,
    weighting,
    rate: level.last,
    move: level.lastMove ?? regimes?.latestMove ?? null,
    vol: vol?.value ?? null,
    forecastVol: forecast?.vol.value ?? null,
    range: rangeOf(estimate),
    regime: regimes && regimeInForce(regimes),
    smile: smile && shapeInWords(smile),
    alerts: mergeAlerts(alerts, estimate.alerts).filter(isRecent),
  };
}

/** A column of the morning view, after those that name the symbol. */
export interface MorningColumn {
  heading: string;
  /** Whether it holds numbers, which align to the right. */
  numeric: boolean;
  /** With its unit, since rows may differ in theirs. */
  text(row: MorningRow, measures: Measures): string;
  /** What it sorts by. */
  key(row: MorningRow, measures: Measures): number | string | null;
}

function amounts(
  heading: string,
  field: 'rate' | 'move' | 'vol' | 'forecastVol',
  measure: keyof Measures,
  format = formatAmount,
): MorningColumn {
  return {
    heading,
    numeric: true,
    text: (row, measures) => format(row[field], measures[measure]),
    key: (row, measures) => row[field] && row[field] * measures[measure].factor,
  };
}

function words(heading: string, field: 'regime' | 'smile'): MorningColumn {
  return { heading, numeric: false, text: (row) => row[field] ?? NONE, key: (row) => row[field] };
}

/** The figures of the morning view, in order. */
export const morningColumns: MorningColumn[] = [
  amounts('rate', 'rate', 'rate'),
  amounts('last move', 'move', 'move', formatChange),
  amounts('vol now', 'forecastVol', 'vol'),
  amounts('window vol', 'vol', 'vol'),
  {
    heading: '1-day range, 1–99%',
    numeric: true,
    text({ range }, { move }) {
      if (!range) return NONE;
      const over = range.horizon === '1 day' ? '' : ` in ${range.horizon}`;
      return `${formatNumber(range.low, move)} to ${formatChange(range.high, move)}${over}`;
    },
    key: ({ range }, { move }) => range && (range.high - range.low) * move.factor,
  },
  words('regime', 'regime'),
  words('smile', 'smile'),
  {
    heading: 'recent alerts',
    numeric: false,
    text: ({ alerts }) => [...new Set(alerts.map(({ kind }) => kind.replaceAll('-', ' ')))].join(', '),
    key: ({ alerts }) => (alerts.length > 0 ? Date.parse(alerts[alerts.length - 1].time) : null),
  },
];
