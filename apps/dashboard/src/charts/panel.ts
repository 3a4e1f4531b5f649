import type uPlot from 'uplot';
import type { Series } from '../data/page-data.ts';
import type { Colour } from '../view/theme.ts';

export type Values = (number | null)[];

export interface Line {
  label: string;
  colour: Colour;
  values: Values;
  /** A 95% band. An end is null where it is unbounded. */
  band?: [low: Values, high: Values];
  /** `stacked` areas lie on one another; a `backdrop` is an area on its own scale, along the foot of the chart. */
  style?: 'dashed' | 'thin' | 'stacked' | 'backdrop';
}

/** The band between two ends, unless it is missing throughout. */
export function bandOf(low: Values, high: Values): Line['band'] {
  return [...low, ...high].some((end) => end !== null) ? [low, high] : undefined;
}

/** What a chart shows, in the units that its axes name. */
export interface Drawing {
  x: number[];
  /** `time` stands for epoch milliseconds, shown in UTC. */
  xLabel: 'time' | (string & {});
  yLabel: string;
  lines: Line[];
  /** Default: see `fitRange`. */
  yRange?: [number, number];
  /** The share of a line's extremes, at each end, that may leave the chart. Default 0. */
  trim?: number;
  /** A vertical rule. */
  marker?: { x: number; label: string };
  /** A picture under the lines, with its key and its value at a point. */
  underlay?: {
    draw: (plot: uPlot) => void;
    key: HTMLElement;
    read: (index: number, y: number) => string;
  };
}

/** One card of the page. */
export interface Panel {
  title: string;
  /** What it shows, in a line. */
  caption: string;
  width: 'third' | 'half' | 'whole';
  /** A drawing, or words on why there is none, or undefined if the card does not apply. */
  draw(series: Series): Drawing | string | undefined;
}
