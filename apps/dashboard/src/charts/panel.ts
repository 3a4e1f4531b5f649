import { capitalised, type Chart, interpolate, type Line, type Values } from '@driftline/present';
import type uPlot from 'uplot';
import type { Mark } from './marks.ts';
import { padded } from './range.ts';

/** One card of the page. An `x` labelled `Time` is in epoch milliseconds, and is shown in UTC. */
export interface Panel extends Chart {
  /** Default: half. */
  width?: 'whole';
  /** As shown, in place of `extent`. */
  yRange?: [number, number];
  /** The share of a line's extremes, at each end, that may leave the chart. Default 0. */
  trim?: number;
  marks?: Mark[];
  /** A picture under the lines, with its key and its value at a point. */
  underlay?: {
    draw: (plot: uPlot) => void;
    /** The part of it that the lines must not hide. */
    drawOver?: (plot: uPlot) => void;
    key: HTMLElement;
    read: (index: number, y: number) => string;
  };
}

export type DrawnLine = Line & Required<Pick<Line, 'colour'>>;
/** A panel as it is drawn: its numbers are in the units that its axes' labels name. */
export type Drawing = Omit<Panel, 'lines'> & { lines: DrawnLine[] };

const COLOURS = ['blue', 'green', 'orange', 'purple', 'red'] as const;

export function drawingOf({ x, y, lines, extent, marker, ...panel }: Panel): Drawing {
  const scaled = (values: Values): Values =>
    values.map((value) => (value === null ? null : value * y.factor));
  const labelOf = ({ label, unit }: Chart['y']): string => capitalised(unit ? `${label}, ${unit}` : label);
  return {
    yRange: extent && padded(scaled(extent).filter((value) => value !== null)),
    ...panel,
    x: { ...x, label: labelOf(x), values: x.values.map((at) => at * x.factor) },
    y: { ...y, label: labelOf(y) },
    marker: marker && { ...marker, x: marker.x * x.factor },
    lines: lines.map(({ x: own, band, ...line }, index) => {
      const placed = (values: Values): Values =>
        scaled(own ? x.values.map((at) => interpolate(own, values, at)) : values);
      return {
        colour: COLOURS[index % COLOURS.length],
        ...line,
        label: capitalised(line.label),
        values: placed(line.values),
        band: band?.flat().some((end) => end !== null) ? [placed(band[0]), placed(band[1])] : undefined,
      };
    }),
  };
}
