import { type Band, capitalised, type Chart, type Line, type Measure, type Values } from '@driftline/present';
import type uPlot from 'uplot';
import type { Span } from '../data/time-range.ts';
import type { AlertMark } from './marks.ts';

/** A chart's place in time. Its `x` is in epoch milliseconds, and is shown in UTC. */
export interface Timing {
  shown: Span;
  whole: Span;
  /** The values of `x` that only stand for a lack of data. */
  gaps?: Set<number>;
  /** What follows this time was not yet known, and is faded. */
  asOf?: number;
  /** Shows the page as it stood at a time. */
  pick?: (time: number) => void;
}

/** A picture under the lines, with its key and its numbers. */
export interface Underlay {
  draw: (plot: uPlot) => void;
  /** The part of it that the lines must not hide. */
  drawOver?: (plot: uPlot) => void;
  key: HTMLElement;
  /** Its value at a point, in words. */
  read: (index: number, y: number) => string;
  /** Its columns in a download, and its rows for one point. */
  headings: string[];
  rows: (index: number) => (string | number | null)[][];
}

/** One card of the page. */
export interface Panel extends Chart {
  /** Default: half. */
  width?: 'wide' | 'whole';
  time?: Timing;
  /** Said in place of a chart whose lines have no values. */
  whyEmpty?: string;
  /** What the reader should know of how it was drawn. */
  remark?: string;
  /** What the vertical axis must hold for each point in view, in place of `extent`. */
  holds?: (index: number) => Values;
  /** The share of a line's extremes, at each end, that may leave the chart. Default 0. */
  trim?: number;
  marks?: AlertMark[];
  underlay?: Underlay;
}

/** A line's values along a shared axis. A null is a hole; where a value is undefined, only other lines have a point. */
export type Placed = (number | null | undefined)[];

export interface DrawnLine extends Pick<Line, 'label' | 'style'>, Required<Pick<Line, 'colour'>> {
  values: Placed;
  bands: (Pick<Band, 'label'> & { ends: [low: Placed, high: Placed] })[];
}

/** A panel as it is drawn: its numbers are in the units that its axes' labels name. */
export type Drawing = Omit<Panel, 'lines'> & { lines: DrawnLine[] };

export const COLOURS = ['blue', 'orange', 'green', 'purple', 'red', 'ink'] as const;

/** `Vol, bp/√yr`. */
export const withUnit = (label: string, { unit }: Measure): string =>
  capitalised(unit ? `${label}, ${unit}` : label);

export function drawingOf({ x, y, lines, extent, holds, marker, ...panel }: Panel): Drawing {
  const scaled = (values: Values): Values => values.map((value) => value && value * y.factor);
  return {
    ...panel,
    x: { ...x, factor: 1, values: x.values.map((at) => at * x.factor) },
    y: { ...y, factor: 1 },
    extent: extent && scaled(extent),
    holds: holds && ((index) => scaled(holds(index))),
    marker: marker && { ...marker, x: marker.x * x.factor },
    lines: lines.map(({ x: own, label, style, colour, values, band, fan = [] }, index): DrawnLine => {
      const places = new Map(own?.map((at, place) => [at, place]));
      function placed(given: Values): Placed {
        const shown = scaled(given);
        return own ? x.values.map((at) => shown[places.get(at) ?? -1]) : shown;
      }
      const isBounded = band?.flat().some((end) => end !== null);
      const bands = band && isBounded ? [{ label: '95% band', ends: band }] : fan;
      return {
        label,
        style,
        colour: colour ?? COLOURS[index % COLOURS.length],
        values: placed(values),
        bands: bands.map(({ label, ends }) => ({ label, ends: [placed(ends[0]), placed(ends[1])] })),
      };
    }),
  };
}

/** The indices of the points in view. */
export function inView({ x, time }: Drawing): number[] {
  const { from = -Infinity, to = Infinity } = time?.shown ?? {};
  return [...x.values.keys()].filter((at) => x.values[at] >= from && x.values[at] <= to);
}

/** The values of all lines' own axes, as one. */
export const sharedAxis = (lines: Line[]): number[] =>
  [...new Set(lines.flatMap(({ x = [] }) => x))].sort((a, b) => a - b);
